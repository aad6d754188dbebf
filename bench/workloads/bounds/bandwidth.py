"""Memory: SAXPY on 2 × 128 MiB"""

import numpy as np

from bench.rig import Rig

LENGTH = 32 << 20


def prepare(rig: Rig) -> None:
    rig.borrow("test/gpu-check/benchmark/kernels/ordinary.cl")
    x = np.tile(np.arange(1024, dtype=np.float32), LENGTH // 1024)
    rig.launch("saxpy", (LENGTH,), (1024,), rig.output(3 * x), rig.input(x), 3)
    rig.work = 3 * x.nbytes, "GB/s"
