"""K-means: 131,072 points of 16 features to 32 centres"""

import numpy as np

from bench.rig import Rig

POINTS, FEATURES, CENTRES = 131072, 16, 32


def prepare(rig: Rig) -> None:
    # Whole numbers, so that distances are exact.
    points = rig.random.integers(0, 100, (POINTS, FEATURES)).astype(np.float32)
    centres = points[:CENTRES]
    nearest = ((centres * centres).sum(1) - 2 * points @ centres.T).argmin(1).astype(np.int32)
    rig.launch("assign", (POINTS,), (256,), rig.input(points), rig.input(centres), FEATURES, CENTRES, rig.output(nearest))
    rig.work = 3 * POINTS * FEATURES * CENTRES, "GFLOP/s"
