"""100 replays of a command buffer of 100 tiny launches, each with clFinish"""

import numpy as np

from bench.rig import Rig

REPLAYS = LAUNCHES = 100


def prepare(rig: Rig) -> None:
    rig.borrow("test/gpu-check/benchmark/kernels/ordinary.cl")
    replay = rig.replayer(LAUNCHES, "saxpy", 64, rig.output(np.full(64, REPLAYS * LAUNCHES, np.float32)), rig.input(np.ones(64, np.float32)), 1)
    for _ in range(REPLAYS):
        rig.step(replay)
        rig.step(rig.queue.finish)
