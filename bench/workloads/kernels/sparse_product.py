"""Sparse matrix times vector, 262,144 rows of 1 to 40"""

import numpy as np

from bench.rig import Rig

ROWS = 262144


def prepare(rig: Rig) -> None:
    lengths = rig.random.integers(1, 41, ROWS)
    starts = np.append(0, lengths.cumsum()).astype(np.int32)
    columns = ((np.arange(ROWS).repeat(lengths) + rig.random.integers(-5000, 5000, starts[-1])) % ROWS).astype(np.int32)
    values, x = rig.random.random(len(columns), np.float32), rig.random.random(ROWS, np.float32)
    y = rig.output(np.add.reduceat(values * x[columns], starts[:-1]), tolerance=1e-5)
    rig.launch("multiply", (ROWS,), (128,), rig.input(starts), rig.input(columns), rig.input(values), rig.input(x), y)
    rig.work = starts.nbytes + columns.nbytes + values.nbytes + 2 * x.nbytes, "GB/s"
