"""1 Mi particles of 16 bytes, reserved by work-groups"""

import numpy as np

from bench.rig import Rig

PARTICLES = 1 << 20


def prepare(rig: Rig) -> None:
    particles = rig.pipe(16, PARTICLES)
    speeds = rig.random.integers(-100, 100, (PARTICLES, 2)).astype(np.float32)
    rig.launch("emit", (PARTICLES,), (128,), rig.input(speeds), particles)
    rig.launch("absorb", (PARTICLES,), (128,), particles, rig.output((speeds * speeds).sum(1)))
