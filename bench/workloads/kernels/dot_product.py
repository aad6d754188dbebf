"""Dot product of 8 Mi floats, by a tree in each group"""

import numpy as np

from bench.rig import Rig

LENGTH, GROUP = 8 << 20, 256


def prepare(rig: Rig) -> None:
    a, b = rig.random.random((2, LENGTH), np.float32)
    sums = rig.output((a * b).reshape(-1, GROUP).sum(1), tolerance=1e-5)
    rig.launch("dot_product", (LENGTH,), (GROUP,), rig.input(a), rig.input(b), sums)
    rig.work = a.nbytes + b.nbytes, "GB/s"
