"""Sobel's edge filter on 4096 × 4096 bytes"""

import numpy as np

from bench.rig import Rig

SIDE = 4096


def prepare(rig: Rig) -> None:
    image = rig.random.integers(0, 64, (SIDE, SIDE), np.uint8)
    wide = image.astype(np.int16)
    across, down = wide[:, 2:] - wide[:, :-2], wide[2:] - wide[:-2]
    edges = abs(across[:-2] + 2 * across[1:-1] + across[2:]) + abs(down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:])
    want = np.pad(np.minimum(edges, 255).astype(np.uint8), 1)
    rig.launch("sobel", (SIDE, SIDE), (16, 16), rig.input(image), rig.output(want), SIDE, SIDE)
    rig.work = 2 * image.nbytes, "GB/s"
