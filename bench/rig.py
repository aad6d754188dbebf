"""What a workload describes itself to: its buffers, its launches and the results that it expects."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyopencl as cl

from bench import command_buffer
from bench.base_rig import Array, BaseRig, Range, Unsupported
from bench.catalog import ROOT


class Rig(BaseRig[cl.MemoryObject]):
    def __init__(self, device: cl.Device, source: Path) -> None:
        about = f"{device.platform.name} {device.driver_version}, on {device.max_compute_units} units of {device.name.strip()}"
        super().__init__(about, device.max_compute_units)
        self.device = device
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context)
        # The kernels' file: the one beside the workload, unless it borrows another.
        self.source = source
        self._options = ""
        self._programs: dict[Path, cl.Program] = {}
        self._stage_queues: list[cl.CommandQueue] = []
        self._held: list[object] = []

    def borrow(self, source: str) -> None:
        """Takes the kernels from another file of the project."""
        self.source = ROOT / source

    def _require(self, query: str, feature: str) -> int:
        try:
            limit = int(getattr(self.device, query))
        except cl.Error:  # The query is newer than the platform.
            limit = 0
        if limit == 0:
            raise Unsupported(f"no {feature}")
        self._options = "-cl-std=CL2.0" if self.device.version.startswith("OpenCL 2") else "-cl-std=CL3.0"
        return limit

    def require_extension(self, name: str) -> None:
        if name not in self.device.extensions.split():
            raise Unsupported(f"no {name}")

    def allow_children(self) -> None:
        size = self._require("queue_on_device_max_size", "child launches")
        flags = cl.command_queue_properties
        default = flags.OUT_OF_ORDER_EXEC_MODE_ENABLE | flags.ON_DEVICE | flags.ON_DEVICE_DEFAULT
        properties = [cl.queue_properties.PROPERTIES, default, cl.queue_properties.SIZE, min(size, 16 << 20)]
        self._held.append(cl.CommandQueue(self.context, self.device, properties))

    def pipe(self, packet_size: int, packets: int) -> cl.Pipe:
        self._require("max_pipe_args", "pipes")
        return cl.Pipe(self.context, cl.mem_flags.READ_WRITE, packet_size, packets, ())

    def input(self, values: Array) -> cl.Buffer:
        return cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.ascontiguousarray(values))

    def image(self, pixels: Array) -> cl.Image:
        """Takes rows, columns and channels, which are floats or bytes. Kernels see both as floats."""
        if not self.device.image_support:
            raise Unsupported("no images")
        order = {1: cl.channel_order.R, 2: cl.channel_order.RG, 4: cl.channel_order.RGBA}[pixels.shape[2]]
        channel = cl.channel_type.UNORM_INT8 if pixels.dtype == np.uint8 else cl.channel_type.FLOAT
        return cl.Image(self.context, cl.mem_flags.COPY_HOST_PTR, cl.ImageFormat(order, channel), pixels.shape[1::-1], hostbuf=np.ascontiguousarray(pixels))

    def output_image(self, want: Array, tolerance: float) -> cl.Image:
        """Does for an image what output does for a buffer."""
        zeros = np.zeros(want.shape, want.dtype)
        image = self.image(zeros)
        self._initial.append((image, zeros))
        self.expect(image, want, tolerance)
        return image

    def _copy(self, target: "cl.MemoryObject | Array", source: "cl.MemoryObject | Array") -> None:
        image = next((end for end in (target, source) if isinstance(end, cl.Image)), None)
        cl.enqueue_copy(self.queue, target, source, **({"origin": (0, 0), "region": image.shape} if image else {}))

    def _finish(self) -> None:
        for queue in self.queue, *self._stage_queues:
            queue.finish()

    def _kernel(self, source: Path, name: str, *arguments: object) -> cl.Kernel:
        if source not in self._programs:
            self._programs[source] = cl.Program(self.context, source.read_text()).build(self._options)
        kernel = cl.Kernel(self._programs[source], name)
        for index, value in enumerate(arguments):
            kernel.set_arg(index, np.int32(value) if isinstance(value, int) else np.float32(value) if isinstance(value, float) else value)
        self._held.append(arguments)
        return kernel

    def launcher(self, name: str, size: Range, group: Range | None, *arguments: object) -> Callable[[], object]:
        """Returns a function that enqueues a kernel. Python's numbers become int and float."""
        kernel = self._kernel(self.source, name, *arguments)
        return lambda: cl.enqueue_nd_range_kernel(self.queue, kernel, size, group)

    def launch(self, name: str, size: Range, group: Range | None, *arguments: object) -> None:
        self.step(self.launcher(name, size, group, *arguments))

    def replayer(self, launches: int, name: str, items: int, *arguments: object) -> Callable[[], object]:
        """Returns a function that enqueues a command buffer, in which a kernel is launched many times."""
        self.require_extension("cl_khr_command_buffer")
        kernel = self._kernel(self.source, name, *arguments)
        self._held.append(kernel)
        return command_buffer.record(self.queue, [kernel] * launches, items)

    def launch_stage(self, name: str, size: Range, group: Range | None, *arguments: object) -> None:
        """Launches a kernel on a queue of its own, so that it runs together with other stages."""
        if not self._stage_queues:
            self._require_streams()
        kernel, queue = self._kernel(self.source, name, *arguments), cl.CommandQueue(self.context)
        self._stage_queues.append(queue)
        self.step(lambda: cl.enqueue_nd_range_kernel(queue, kernel, size, group))
        self.step(queue.flush)

    def _require_streams(self) -> None:
        """OpenCL does not promise that a kernel which waits gives way, and no query tells. So this tries it, with kernels
        that give up instead of hanging: a token goes round a ring of more stages than the device has units."""
        stages = self.device.max_compute_units + 2
        pipes, failures = [self.pipe(4, 1) for _ in range(stages)], np.zeros(1, np.int32)
        counter, start = self.input(failures), cl.UserEvent(self.context)
        queues = [cl.CommandQueue(self.context) for _ in pipes]
        for number, queue in enumerate(queues):
            kernel = self._kernel(ROOT / "bench/token_ring.cl", "pass_token", pipes[number - 1], pipes[number], int(number == 0), counter)
            cl.enqueue_nd_range_kernel(queue, kernel, (1,), (1,), wait_for=[start])
            queue.flush()
        start.set_status(cl.command_execution_status.COMPLETE)
        for queue in queues:
            queue.finish()
        cl.enqueue_copy(self.queue, failures, counter)
        if failures[0]:
            raise Unsupported("no streaming between kernels")
