# make gpu-check packs Brood, the GPU's tests and its benchmark for a machine that has only NVIDIA's driver.
# See docs/gpu-testing.md.

PACK := build/gpu-check
PACK_LIMIT_MIB := 60
PACK_STAGE := build/gpu-check-stage
# The tests find their kernels by relative paths, so the pack keeps the layout of the source.
PACK_KERNELS := test/behaviour/testdata $(addprefix internal/compiler/testdata/,run expected groups)
PACK_GO_FLAGS := -ldflags='-s -w'
CUDA_TWINS := build/children.fatbin

.PHONY: gpu-check
gpu-check: products
	@$(MAKE) $(CUDA_TWINS)
	rm -rf $(PACK) $(PACK_STAGE)
	mkdir -p $(PACK) $(addprefix $(PACK_STAGE)/,build compiler loader)
	cp $$(ldd build/brood-compile | awk '/=>/ && !/lib[cm]\.so/ { print $$3 }') $(PACK_STAGE)/compiler
	cp $$($(CC) -print-file-name=libOpenCL.so.1) $(PACK_STAGE)/loader
	cp -R --parents $(PACK_KERNELS) $(PACK_STAGE)
	[ ! -f $(CUDA_TWINS) ] || cp $(CUDA_TWINS) $(PACK_STAGE)/build
	for product in brood brood-compile libbrood.so libbrood-core.so; do strip -o $(PACK_STAGE)/build/$$product build/$$product || exit; done
	$(GO) test -c $(PACK_GO_FLAGS) -o $(PACK_STAGE)/test/behaviour/behaviour.test ./test/behaviour
	$(GO) build $(PACK_GO_FLAGS) -o $(PACK_STAGE)/build/benchmark ./test/gpu-check/benchmark
	@(git describe --always --dirty 2>/dev/null || echo "of an unknown version") >$(PACK_STAGE)/version
	XZ_OPT="-T0 --x86 --lzma2=preset=2,dict=32MiB" tar -C $(PACK_STAGE) -cJf $(PACK)/brood.tar.xz .
	cp test/gpu-check/run $(PACK)
	@size=$$(du -sm $(PACK) | cut -f1); echo "$(PACK) holds $$size MiB of $(PACK_LIMIT_MIB) at most."; [ $$size -lt $(PACK_LIMIT_MIB) ]

$(CUDA_TWINS): test/gpu-check/benchmark/kernels/children.cu test/gpu-check/build-cuda
	test/gpu-check/build-cuda $< $@
