"""Bitonic sorting network, 262,144 keys"""

import numpy as np

from bench.rig import Rig

STAGES = 18


def prepare(rig: Rig) -> None:
    values = rig.random.integers(0, 1 << 32, 1 << STAGES, np.uint32)
    keys = rig.state(values)
    for stage in range(STAGES):
        for step in range(stage, -1, -1):
            rig.launch("exchange", (len(values) // 2,), (256,), keys, 2 << stage, 1 << step)
    rig.expect(keys, np.sort(values))
