"""A filter of 32 taps on 4 Mi samples of short"""

import numpy as np

from bench.rig import Rig

SAMPLES, TAPS = 4 << 20, 32


def prepare(rig: Rig) -> None:
    sound = rig.random.integers(-32768, 32768, SAMPLES + TAPS - 1, np.int16)
    taps = rig.random.integers(-2000, 2000, TAPS, np.int16)
    want = np.clip(np.correlate(sound.astype(float), taps.astype(float)).astype(np.int32) >> 12, -32768, 32767)
    rig.launch("filter", (SAMPLES,), None, rig.input(sound), rig.input(taps), TAPS, rig.output(want.astype(np.int16)))
