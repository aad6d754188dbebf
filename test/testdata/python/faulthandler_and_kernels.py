"""Python's faulthandler reports Python's crashes, and a kernel's fault is an exception."""
import subprocess
import sys

HOST = """
import ctypes, faulthandler, resource, sys, time
import pyopencl as cl

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
if sys.argv[1] == "before":
    faulthandler.enable()
context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
queue = cl.CommandQueue(context)
kernel = cl.Program(context, "kernel void k(global int *out) { *out = 1; }").build().k
for toggle in faulthandler.enable, faulthandler.disable, faulthandler.enable, faulthandler.enable:
    try:
        kernel(queue, (1,), None, None).wait()
    except cl.Error:
        print("caught", flush=True)
    toggle()
    time.sleep(0.002)
ctypes.string_at(0)
"""

for when in "before", "after":
    host = subprocess.run([sys.executable, "-c", HOST, when], capture_output=True, text=True, timeout=120)
    assert host.stdout == "caught\n" * 4, host
    assert host.stderr.count("Fatal Python error: Segmentation fault") == 1, host
    assert host.returncode == -11, host
