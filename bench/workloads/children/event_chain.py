"""20 chains of 1,000 children of 16 items, ordered by events"""

import numpy as np

from bench.rig import Rig

# A device need have no more than 1,024 events.
CHAINS, LINKS, ITEMS = 20, 1000, 16


def prepare(rig: Rig) -> None:
    rig.allow_children()
    want = rig.random.integers(0, 1 << 32, ITEMS, np.uint32)
    values = rig.state(want.copy())
    for _ in range(CHAINS):
        rig.launch("event_chain", (1,), (1,), values, ITEMS, LINKS)
        for link in range(LINKS):
            want = want * np.uint32(3) + np.uint32(link)
    rig.expect(values, want)
