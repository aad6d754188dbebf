# make bench measures this build beside the installed OpenCL platforms. See docs/performance.md.
# BENCH holds its arguments, as in: make bench BENCH='--only pipes --rounds 5'

# The distribution's packages are for its own Python, which need not be first on the path.
BENCH_PYTHON ?= $(shell for python in /usr/bin/python3 python3; do \
	$$python -c 'import pyopencl' 2>/dev/null && echo $$python && break; done)

.PHONY: bench
bench: all
	$(or $(BENCH_PYTHON),$(error make bench needs PyOpenCL, which Debian and Ubuntu call python3-pyopencl)) -B -m bench $(BENCH)
