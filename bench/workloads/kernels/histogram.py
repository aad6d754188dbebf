"""Histogram of 8 Mi values, by local atomics"""

import numpy as np

from bench.rig import Rig

VALUES, BINS = 8 << 20, 256


def prepare(rig: Rig) -> None:
    rig.borrow("test/gpu-check/benchmark/kernels/ordinary.cl")
    values = rig.random.integers(0, BINS, VALUES, np.int32)
    rig.launch("histogram", (VALUES // 32,), (BINS,), rig.output(np.bincount(values).astype(np.int32)), rig.input(values), VALUES)
    rig.work = values.nbytes, "GB/s"
