"""Cache: 64 times SAXPY on 2 × 4 MiB"""

import numpy as np

from bench.rig import Rig

LENGTH, PASSES = 1 << 20, 64


def prepare(rig: Rig) -> None:
    rig.borrow("test/gpu-check/benchmark/kernels/ordinary.cl")
    x = np.tile(np.arange(1024, dtype=np.float32), LENGTH // 1024)
    saxpy = rig.launcher("saxpy", (LENGTH,), (1024,), rig.output(PASSES * 3 * x), rig.input(x), 3)
    for _ in range(PASSES):
        rig.step(saxpy)
    rig.work = PASSES * 3 * x.nbytes, "GB/s in cache"
