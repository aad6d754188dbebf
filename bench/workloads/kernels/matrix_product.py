"""Tiled product of 640 × 640 matrices"""

import numpy as np

from bench.rig import Rig

SIDE = 640


def prepare(rig: Rig) -> None:
    rig.borrow("test/gpu-check/benchmark/kernels/ordinary.cl")
    a, b = rig.random.integers(-8, 9, (2, SIDE, SIDE)).astype(np.float32)
    rig.launch("matrix_product", (SIDE, SIDE), (16, 16), rig.output(a @ b), rig.input(a), rig.input(b), SIDE)
    rig.work = 2 * SIDE**3, "GFLOP/s"
