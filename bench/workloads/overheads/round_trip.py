"""1,000 tiny launches, each with clFinish"""

import numpy as np

from bench.rig import Rig

LAUNCHES = 1000


def prepare(rig: Rig) -> None:
    rig.borrow("test/gpu-check/benchmark/kernels/ordinary.cl")
    add_one = rig.launcher("saxpy", (1,), None, rig.output(np.full(1, LAUNCHES, np.float32)), rig.input(np.ones(1, np.float32)), 1)
    for _ in range(LAUNCHES):
        rig.step(add_one)
        rig.step(rig.queue.finish)
