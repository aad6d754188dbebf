"""Arithmetic: independent chains of fma on float16"""

import numpy as np

from bench.rig import Rig

ITEMS, STEPS, CHAINS, LANES = 4096, 2048, 6, 16


def prepare(rig: Rig) -> None:
    want = np.tile(CHAINS * (np.arange(LANES) + STEPS) + sum(range(CHAINS)), (ITEMS, 1)) + CHAINS * np.arange(ITEMS)[:, None]
    rig.launch("chains", (ITEMS,), (64,), rig.output(want.astype(np.float32)), STEPS, 1.0, 1.0)
    rig.work = 2 * ITEMS * STEPS * CHAINS * LANES, "GFLOP/s"
