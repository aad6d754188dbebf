"""A tree of 37,449 children, 6 deep"""

import numpy as np

from bench.rig import Rig

DEPTH = 6


def prepare(rig: Rig) -> None:
    rig.allow_children()
    rig.borrow("test/gpu-check/benchmark/kernels/children.cl")
    rig.launch("tree", (1,), (1,), rig.output(np.ones(8**DEPTH, np.int32)), DEPTH)
