"""Edit distances of 16,384 pairs of strings"""

import numpy as np

from bench.rig import Rig

PAIRS, LENGTH = 16384, 48


def prepare(rig: Rig) -> None:
    a, b = rig.random.integers(65, 69, (2, PAIRS, LENGTH), np.uint8)
    row = np.arange(LENGTH + 1, dtype=np.int16).repeat(PAIRS).reshape(-1, PAIRS)
    columns = b.T.copy()
    for i in range(LENGTH):
        row[1:] = np.minimum(row[1:] + 1, row[:-1] + (columns != a[:, i].copy()))
        row[0] = i + 1
        for j in range(LENGTH):
            row[j + 1] = np.minimum(row[j + 1], row[j] + 1)
    rig.launch("edit_distance", (PAIRS,), (64,), rig.input(a), rig.input(b), LENGTH, rig.output(row[-1].astype(np.int32)))
