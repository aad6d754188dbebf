"""Potential of 1,024 charges at 32,768 points, in float8"""

import numpy as np

from bench.rig import Rig

POINTS, CHARGES = 32768, 1024


def prepare(rig: Rig) -> None:
    x, y = rig.random.random((2, POINTS), np.float32)
    charges = rig.random.uniform([0, 0, 0.1, -1], 1, (CHARGES, 4)).astype(np.float32)
    want = np.zeros(POINTS, np.float32)
    for cx, cy, cz, charge in charges:
        want += charge / np.sqrt((x - cx) ** 2 + (y - cy) ** 2 + cz * cz)
    rig.launch("potential", (POINTS // 8,), None, rig.input(x), rig.input(y), rig.input(charges), CHARGES, rig.output(want, tolerance=1e-4))
