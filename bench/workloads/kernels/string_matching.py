"""Search for 4 patterns in 2 MiB of DNA"""

import numpy as np

from bench.rig import Rig

PLACES, PATTERNS, LENGTH = 2 << 20, 4, 8


def prepare(rig: Rig) -> None:
    letters = np.frombuffer(b"ACGT", np.uint8)
    text, patterns = rig.random.choice(letters, PLACES + LENGTH), rig.random.choice(letters, (PATTERNS, LENGTH))
    counts = [np.logical_and.reduce([text[i : i + PLACES] == pattern[i] for i in range(LENGTH)]).sum() for pattern in patterns]
    rig.launch("search", (PLACES,), (256,), rig.input(text), rig.input(patterns), PATTERNS, LENGTH, rig.output(np.array(counts, np.int32)))
