"""A chain of 1,000,000 children of one item"""

import numpy as np

from bench.rig import Rig

CHILDREN = 1_000_000


def prepare(rig: Rig) -> None:
    rig.allow_children()
    rig.borrow("test/gpu-check/benchmark/kernels/children.cl")
    rig.launch("chain", (1,), (1,), rig.output(np.array([CHILDREN + 1], np.int32)), CHILDREN)
