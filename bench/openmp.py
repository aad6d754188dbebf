"""Runs a workload's twin in C with OpenMP tasks, which has a function for each kernel, with the same name and parameters."""

import ctypes
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from bench.base_rig import Array, BaseRig, Range, Unsupported

FLAGS = ["-O3", "-march=native", "-fopenmp", "-fPIC", "-shared"]


def build(source: Path) -> tuple[ctypes.CDLL, str]:
    """Returns the loaded code, and the compiler's version."""
    compiler = shlex.split(os.environ.get("CC", "")) or ["cc"]

    def run(*arguments: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([*compiler, *arguments], input="#include <omp.h>\n", capture_output=True, text=True, check=False)

    try:
        version = run("--version").stdout.partition("\n")[0]
    except OSError:
        raise Unsupported("no C compiler") from None
    with tempfile.TemporaryDirectory(prefix="brood-bench-") as folder:
        library = f"{folder}/{source.stem}.so"
        built = run(*FLAGS, "-o", library, str(source))
        if built.returncode == 0:
            return ctypes.CDLL(library), version
        if run("-fopenmp", "-shared", "-o", library, "-xc", "-").returncode != 0:
            raise Unsupported("no OpenMP in the C compiler")
        raise ValueError(f"{source.name} does not build: {built.stderr.strip()}")


class OpenMPRig(BaseRig[Array]):
    def __init__(self, source: Path) -> None:
        self._library, version = build(source)
        threads = self._library.omp_get_max_threads()
        super().__init__(f"{version}, on {threads} threads", threads)

    def borrow(self, source: str) -> None:
        """The twin is beside the workload, wherever its kernels are."""

    def allow_children(self) -> None:
        """Tasks need no queue."""

    def input(self, values: Array) -> Array:
        return values.copy()

    def _copy(self, target: Array, source: Array) -> None:
        np.copyto(target.ravel(), source.ravel())

    def _finish(self) -> None:
        """A parallel region ends with its tasks."""

    def launch(self, name: str, size: Range, group: Range | None, *arguments: Array | int) -> None:
        """The function gets the global size after the kernel's arguments, unless that is one work-item."""
        function = self._library[name]
        function.restype = None
        values = [value if isinstance(value, int) else value.ctypes.data_as(ctypes.c_void_p) for value in arguments]
        if size != (1,):
            values += size
        self.step(lambda: function(*values))
