# Building for arm64 on x86-64, and testing under emulation. See docs/contributing.md.

ARM64_TOOLS := aarch64-linux-gnu-
# Debian's libraries for arm64 are unpacked here, and never installed.
ARM64_ROOT := $(CURDIR)/build/arm64/root
ARM64_LIBRARIES := $(ARM64_ROOT)/usr/lib/aarch64-linux-gnu
ARM64_GO = GOARCH=arm64 CC=$(ARM64_TOOLS)gcc CXX=$(ARM64_TOOLS)g++ \
	CGO_LDFLAGS='-L$(ARM64_LIBRARIES) -Wl,-rpath-link=$(ARM64_LIBRARIES):$(ARM64_ROOT)/lib/aarch64-linux-gnu' $(GO)

# Only the command line sets this: other build systems leave one in the environment.
CROSS :=
ifeq ($(CROSS),arm64)
OUT := build/arm64
TARGET_CC = $(ARM64_TOOLS)gcc
TARGET_GO = $(ARM64_GO)
TARGET_LLVM =
export STRIP := $(ARM64_TOOLS)strip

all: arm64-tools
else ifdef CROSS
$(error CROSS can only be arm64)
endif

.PHONY: arm64-tools test-arm64 check-arm64

arm64-tools:
	@scripts/setup.sh install arm64
	@scripts/unpack-arm64.sh $(ARM64_ROOT)

# The kernels and the runtime are emulated. The compiler is a process of its own, and runs natively.
EMULATED_TEST = BROOD_COMPILER=$(CURDIR)/build/brood-compile $(ARM64_GO) test -count=1 -timeout 30m
SHORT_ARM64_TESTS := ChildrenGetTheirCaptures|FaultOfASmallChild|PipelineLoses|ShareTheProgramsVariables|NarrowestInstructionSet|HalvesAreArguments

# This part of `make test` needs only the C library that comes with the cross compiler.
check-arm64: products
	$(EMULATED_TEST) -exec 'qemu-aarch64 -L /usr/aarch64-linux-gnu' ./test/behaviour -driver none -run '$(SHORT_ARM64_TESTS)'

QEMU := qemu-aarch64 -L $(ARM64_ROOT)
# The first runs a native program, and the second needs MADV_REMOVE, which qemu-user ignores.
BEYOND_EMULATION := DataRace|AllocationsAreZeroed

test-arm64: arm64-tools
	@$(MAKE) products
	@$(MAKE) products build/arm64/standin/libcuda.so.1 CROSS=arm64
	$(EMULATED_TEST) -exec '$(QEMU)' ./internal/device/cpu/... -skip '$(BEYOND_EMULATION)'
	$(EMULATED_TEST) -exec '$(QEMU)' ./test/behaviour -driver none
	$(EMULATED_TEST) -exec '$(QEMU)' ./internal/compiler -other-compiler $(CURDIR)/build/brood-compile \
		-run '^Test(Run|Random|SIMDAgrees|GroupsGive|FamiliarValues|DoubleEdges|.*Accuracy)'
	$(GO) test -count=1 -timeout 30m ./test -run ARM64 -arm64
