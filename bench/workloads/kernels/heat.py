"""8 steps of a 5-point stencil on 2048 × 2048 floats"""

import numpy as np

from bench.rig import Rig

SIDE, STEPS = 2048, 8


def prepare(rig: Rig) -> None:
    plate = rig.random.random((SIDE, SIDE), np.float32)
    old, new = rig.state(plate.copy()), rig.input(plate)
    for _ in range(STEPS):
        rig.launch("diffuse", (SIDE, SIDE), (32, 8), old, new, SIDE, 0.2)
        old, new = new, old
        plate[1:-1, 1:-1] += 0.2 * (plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:] - 4 * plate[1:-1, 1:-1])
    rig.expect(old, plate, tolerance=1e-5)
    rig.work = 2 * STEPS * plate.nbytes, "GB/s"
