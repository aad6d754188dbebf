"""PyOpenCL runs kernels, and blocks survive its cache of program binaries."""

import logging
import tempfile

import numpy as np
import pyopencl as cl
import pyopencl.array

SOURCE = """
kernel void squares(global int *out, int count) {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(count),
                   ^{ int i = get_global_id(0); out[i] = i * i; });
}
"""

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
flags = cl.command_queue_properties
device_queue = cl.CommandQueue(
    context, properties=flags.ON_DEVICE | flags.ON_DEVICE_DEFAULT | flags.OUT_OF_ORDER_EXEC_MODE_ENABLE
)

messages = []
logger = logging.getLogger("pyopencl.cache")
logger.setLevel(logging.DEBUG)
logger.addFilter(lambda record: messages.append(record.getMessage()))

with tempfile.TemporaryDirectory() as cache:
    for _ in range(2):
        program = cl.Program(context, SOURCE).build("-cl-std=CL2.0", cache_dir=cache)
        assert [kernel.function_name for kernel in program.all_kernels()] == ["squares"]
        out = cl.array.empty(queue, 1000, np.int32)
        program.squares(queue, (1,), None, out.data, np.int32(out.size))
        np.testing.assert_array_equal(out.get(), np.arange(1000) ** 2)
assert any("binary cache hit" in message for message in messages), messages

values = np.linspace(0, 1, 1001, dtype=np.float32)
on_device = cl.array.to_device(queue, values)
np.testing.assert_allclose((2 * on_device + 1).get(), 2 * values + 1, rtol=1e-6)
