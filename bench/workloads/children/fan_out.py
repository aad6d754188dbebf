"""32,768 children of 1 to 32 items"""

import numpy as np

from bench.rig import Rig

CHILDREN = 32768


def prepare(rig: Rig) -> None:
    rig.allow_children()
    rig.borrow("test/gpu-check/benchmark/kernels/children.cl")
    items = np.arange(CHILDREN, dtype=np.int32) % 32 + 1
    rig.launch("fan_out", (CHILDREN,), (128,), rig.output(items * (items + 1) // 2), 0)
