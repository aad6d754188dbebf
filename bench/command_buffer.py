"""Command buffers, which PyOpenCL lacks. The calls used here are the same in every revision of cl_khr_command_buffer."""

from collections.abc import Callable
from ctypes import CDLL, CFUNCTYPE, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

import pyopencl as cl


def _check(status: int) -> None:
    if status != 0:
        raise ValueError(f"a call of cl_khr_command_buffer gives {status}")


def record(queue: cl.CommandQueue, kernels: list[cl.Kernel], items: int) -> Callable[[], None]:
    """Records a launch of each kernel, and returns a function that enqueues them all."""
    find = CFUNCTYPE(c_void_p, c_void_p, c_char_p)(("clGetExtensionFunctionAddressForPlatform", CDLL("libOpenCL.so.1")))

    def call(name: str, *types: Any) -> Any:
        return CFUNCTYPE(*types)(find(queue.device.platform.int_ptr, name.encode()))

    create = call("clCreateCommandBufferKHR", c_void_p, c_uint, *[c_void_p] * 3)
    launch = call("clCommandNDRangeKernelKHR", c_int, *[c_void_p] * 4, c_uint, *[c_void_p] * 3, c_uint, *[c_void_p] * 3)
    enqueue = call("clEnqueueCommandBufferKHR", c_int, c_uint, c_void_p, c_void_p, c_uint, c_void_p, c_void_p)

    status = c_int()
    buffer = create(1, byref(c_void_p(queue.int_ptr)), None, byref(status))
    _check(status.value)
    for kernel in kernels:
        _check(launch(buffer, None, None, kernel.int_ptr, 1, None, byref(c_size_t(items)), None, 0, None, None, None))
    _check(call("clFinalizeCommandBufferKHR", c_int, c_void_p)(buffer))
    return lambda: _check(enqueue(0, None, buffer, 0, None, None))
