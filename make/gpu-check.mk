# make gpu-check packs the GPU's tests and benchmark for a machine that has only NVIDIA's driver.
# See docs/gpu-testing.md.

PACK := build/gpu-check
PACK_LIMIT_MIB := 60
# The tests find their kernels by relative paths, so the pack keeps the layout of the source.
PACK_KERNELS := test/behaviour/testdata $(addprefix internal/compiler/testdata/,run expected groups)
PACK_GO_FLAGS := -ldflags='-s -w'
# One run on the stand-in records every answer of the compiler that a later run needs.
RECORD := -driver='$(CURDIR)/$(STANDIN)' -compiler='$(CURDIR)/build/brood-compile' -recording='$(CURDIR)/$(PACK)/recording'

.PHONY: gpu-check
gpu-check: products $(STANDIN)
	rm -rf $(PACK)
	mkdir -p $(PACK)/recording
	cp -R --parents $(PACK_KERNELS) $(PACK)
	$(GO) test -c $(PACK_GO_FLAGS) -o $(PACK)/test/behaviour/behaviour.test ./test/behaviour
	$(GO) build $(PACK_GO_FLAGS) -o $(PACK)/benchmark ./test/gpu-check/benchmark
	test/gpu-check/build-cuda test/gpu-check/benchmark/kernels/children.cu $(PACK)/children.fatbin
	cd $(PACK)/test/behaviour && ./behaviour.test -gpu-only $(RECORD)
	cd $(PACK) && ./benchmark $(RECORD) >/dev/null
	@(git describe --always --dirty 2>/dev/null || echo "of an unknown version") >$(PACK)/version
	@size=$$(du -sm $(PACK) | cut -f1); echo "$(PACK) holds $$size MiB of $(PACK_LIMIT_MIB) at most."; [ $$size -lt $(PACK_LIMIT_MIB) ]
	cp test/gpu-check/run $(PACK)
