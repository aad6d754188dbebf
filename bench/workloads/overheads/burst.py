"""5,000 tiny launches, then one clFinish"""

import numpy as np

from bench.rig import Rig

LAUNCHES = 5000


def prepare(rig: Rig) -> None:
    rig.borrow("test/gpu-check/benchmark/kernels/ordinary.cl")
    add_one = rig.launcher("saxpy", (64,), None, rig.output(np.full(64, LAUNCHES, np.float32)), rig.input(np.ones(64, np.float32)), 1)
    for _ in range(LAUNCHES):
        rig.step(add_one)
