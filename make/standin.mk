# The stand-in for NVIDIA's driver, which only tests load. See docs/gpu-testing.md.

STANDIN := $(OUT)/standin/libcuda.so.1

# Its Go runtime is a guest like the core's, and its host may be a Go program with signals of its own.
$(STANDIN): FORCE
	$(TARGET_GO) build -buildmode=c-shared -ldflags=-X=runtime.godebugDefault=asyncpreemptoff=1,invalidptr=0 \
		-o $(@D)/libcuda.so ./test/standin/libcuda
	@ln -f $(@D)/libcuda.so $@

check-go: $(STANDIN)
