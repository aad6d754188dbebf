"""Forces on 64,000 atoms, an array of structs"""

import numpy as np

from bench.rig import Rig

SIDE, CUTOFF_SQUARED = 40, 3.5
ATOMS = SIDE**3


def prepare(rig: Rig) -> None:
    cells = np.indices((SIDE,) * 3).reshape(3, -1)
    # On a grid of 1/64, squared distances are exact, so all agree on which are within the cutoff.
    position = (cells + rig.random.integers(-8, 9, cells.shape) / 64).astype(np.float32)
    charge = rig.random.choice(np.array([-1, 1], np.float32), ATOMS)
    offsets = [np.array(offset)[:, None] - 2 for offset in np.ndindex(5, 5, 5) if 0 < sum((x - 2) ** 2 for x in offset) <= 5]
    neighbours = np.array([np.ravel_multi_index(tuple(cells + offset), (SIDE,) * 3, mode="wrap") for offset in offsets], np.int32)
    force = np.zeros_like(position)
    for other in neighbours:
        apart = position - position[:, other]
        r2 = (apart * apart).sum(0)
        r6 = 1 / (r2 * r2 * r2)
        force += apart * (r2 < CUTOFF_SQUARED) * (r6 * (48 * r6 - 24) + charge * charge[other] / np.sqrt(r2)) / r2
    atoms = rig.state(np.vstack([position, charge, np.zeros_like(force)]).T)
    rig.launch("forces", (ATOMS,), (64,), atoms, rig.input(neighbours.T), len(offsets), CUTOFF_SQUARED)
    rig.expect(atoms, np.vstack([position, charge, force]).T, tolerance=1e-5)
