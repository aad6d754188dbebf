"""Quicksort of 200,000 keys"""

import numpy as np

from bench.rig import Rig

KEYS = 200_000


def prepare(rig: Rig) -> None:
    rig.allow_children()
    rig.borrow("examples/quicksort.cl")
    values = rig.random.integers(0, 1 << 31, KEYS, np.int32)
    keys = rig.state(values)
    rig.launch("quicksort", (1,), None, keys, KEYS)
    rig.expect(keys, np.sort(values))
