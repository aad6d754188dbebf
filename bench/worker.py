"""The process that runs one workload on the one platform that its loader sees, or on OpenMP.

It answers with a line of JSON when it is ready, and with another for each line that it reads.
"""

import json
import os
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path

import pyopencl as cl

from bench.base_rig import Unsupported
from bench.openmp import OpenMPRig
from bench.rig import Rig


def make_rig(workload: Path, kind: str) -> Rig | OpenMPRig:
    if kind == "openmp":
        return OpenMPRig(workload.with_suffix(".c"))
    platform = cl.get_platforms()[0]
    devices = [device for device in platform.get_devices() if device.type & getattr(cl.device_type, kind.upper())]
    if not devices:
        raise Unsupported(f"no {kind.upper()}")
    return Rig(devices[0], workload.with_suffix(".cl"))


def answers(workload: Path, kind: str) -> Iterator[dict[str, object]]:
    rig = make_rig(workload, kind)
    runpy.run_path(str(workload))["prepare"](rig)
    rig.run()  # Platforms generate code at the first launch.
    yield {"about": rig.about, "compute_units": rig.compute_units, "work": rig.work[0], "unit": rig.work[1]}
    for _ in sys.stdin:
        yield {"seconds": rig.run()}


def main() -> None:
    with os.fdopen(os.dup(1), "w", buffering=1) as replies:
        os.dup2(2, 1)  # What a platform prints is no reply.
        try:
            for answer in answers(Path(sys.argv[1]), sys.argv[2]):
                print(json.dumps(answer), file=replies)
        except Unsupported as lack:
            print(json.dumps({"lacks": str(lack)}), file=replies)
        except (cl.Error, ValueError) as error:
            print(json.dumps({"failure": str(error)}), file=replies)


if __name__ == "__main__":
    main()
