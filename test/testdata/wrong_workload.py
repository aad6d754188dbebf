"""A workload for the benchmark that expects what its kernel does not give."""

import numpy as np


def prepare(rig):
    rig.borrow("test/gpu-check/benchmark/kernels/ordinary.cl")
    rig.launch("one_store", (1,), None, rig.output(np.array([8], np.int32)), 7)
