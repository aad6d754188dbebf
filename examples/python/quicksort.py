"""Quicksort with child kernels, from PyOpenCL:

    python3 examples/python/quicksort.py
"""

from pathlib import Path

import numpy as np
import numpy.typing as npt
import pyopencl as cl

SOURCE = Path(__file__).resolve().parent.parent / "quicksort.cl"


def find_device() -> cl.Device:
    for platform in cl.get_platforms():
        if platform.name == "Brood":
            return platform.get_devices()[0]
    raise SystemExit("The loader does not list Brood; 'brood doctor' says what to do.")


def quicksort(device: cl.Device, keys: npt.NDArray[np.int32]) -> None:
    """Sorts the keys in place."""
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    # This is the queue that get_default_queue gives to kernels, for as long as it is kept.
    flags = cl.command_queue_properties
    children = cl.CommandQueue(
        context, properties=flags.ON_DEVICE | flags.ON_DEVICE_DEFAULT | flags.OUT_OF_ORDER_EXEC_MODE_ENABLE
    )
    # Without the option the language is OpenCL C 1.2, which has no blocks. Brood has its own cache.
    program = cl.Program(context, SOURCE.read_text()).build("-cl-std=CL3.0", cache_dir=False)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=keys)
    program.quicksort(queue, (1,), None, buffer, np.uint32(keys.size))
    cl.enqueue_copy(queue, keys, buffer)
    del children


def random_keys(count: int) -> npt.NDArray[np.int32]:
    return np.random.default_rng().integers(1 << 31, size=count, dtype=np.int32)


def main() -> None:
    keys = random_keys(100_000)
    expected = np.sort(keys)
    quicksort(find_device(), keys)
    print(f"{keys.size} keys, sorted: {str(np.array_equal(keys, expected)).lower()}")


if __name__ == "__main__":
    main()
