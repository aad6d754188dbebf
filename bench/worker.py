"""The process that runs one workload on the one platform that its loader sees.

It answers with a line of JSON when it is ready, and with another for each line that it reads.
"""

import json
import os
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path

import pyopencl as cl

from bench.rig import Rig, Unsupported


def answers(workload: Path, kind: str) -> Iterator[dict[str, object]]:
    platform = cl.get_platforms()[0]
    devices = [device for device in platform.get_devices() if device.type & getattr(cl.device_type, kind.upper())]
    if not devices:
        raise Unsupported(f"no {kind.upper()}")
    device = devices[0]
    rig = Rig(device, workload.with_suffix(".cl"))
    runpy.run_path(str(workload))["prepare"](rig)
    rig.run()  # Platforms generate code at the first launch.
    about = f"{platform.name} {device.driver_version}, on {device.max_compute_units} units of {device.name.strip()}"
    yield {"about": about, "work": rig.work[0], "unit": rig.work[1]}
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
