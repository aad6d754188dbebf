"""Floyd and Warshall's shortest paths, 384 vertices"""

import numpy as np

from bench.rig import Rig

VERTICES = 384


def prepare(rig: Rig) -> None:
    want = rig.random.integers(1, 1000, (VERTICES, VERTICES), np.int32)
    np.fill_diagonal(want, 0)
    distances = rig.state(want)
    for via in range(VERTICES):
        rig.launch("relax", (VERTICES, VERTICES), (16, 16), distances, VERTICES, via)
        want = np.minimum(want, want[:, [via]] + want[via])
    rig.expect(distances, want)
