"""1 Mi ints through a source, a filter and a sink"""

import numpy as np

from bench.rig import Rig

PACKETS = 1 << 20


def prepare(rig: Rig) -> None:
    numbers, kept = rig.pipe(4, PACKETS), rig.pipe(4, PACKETS)
    values = rig.random.integers(1, 1 << 30, PACKETS, np.int32)
    want = values[values % 3 != 0]
    rig.launch("source", (PACKETS,), None, rig.input(values), numbers)
    rig.launch("drop_multiples", (PACKETS,), None, numbers, kept, 3)
    rig.launch("sink", (len(want),), None, kept, rig.output(want, in_any_order=True))
