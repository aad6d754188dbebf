"""2,048 FFTs of 512 points, in local memory"""

import numpy as np

from bench.rig import Rig

SIGNALS, POINTS = 2048, 512


def prepare(rig: Rig) -> None:
    signals = rig.random.random((SIGNALS, 2 * POINTS), np.float32).view(np.complex64) - np.complex64(0.5 + 0.5j)
    spectra = rig.output(np.fft.fft(signals).astype(np.complex64), tolerance=1e-5)
    rig.launch("fft", (SIGNALS * POINTS // 2,), (POINTS // 2,), rig.input(signals), spectra)
