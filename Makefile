# make             builds Brood into build/
# make demo        installs what is missing, builds, and runs a recursive example
# make test        installs what is missing, builds, and runs every check and test
# make setup       only installs what a build needs
# make install     installs under PREFIX and registers the platform; make uninstall undoes that
# make package     leaves a .deb and a .tar.gz in build/; with CROSS=arm64, those for arm64
# make conda       leaves a conda package in build/; make test-conda tries one in a new environment
# make test-arm64  installs what is missing, builds for arm64, and runs the tests under emulation
# make test-sycl   installs DPC++, which takes 3 GB, and tests SYCL programs
# make bench       measures this build beside the installed OpenCL platforms
# make gpu-check   packs the tests and the benchmark for a machine with an NVIDIA GPU

GO ?= go
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes
export CGO_ENABLED := 1

# Where the products go, and the tools that make them. make/arm64.mk has others for CROSS=arm64.
OUT := build
TARGET_CC = $(CC)
TARGET_GO = $(GO)
TARGET_LLVM = $(WITH_LLVM)
include make/arm64.mk

PRODUCTS := $(addprefix $(OUT)/,brood brood.icd libbrood.so libbrood-core.so brood-compile)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all products locked-products setup demo test clean FORCE
MAKEFLAGS += --no-print-directory

# These start make again, because what it learns about LLVM is right only once that is installed.
all:
	@scripts/setup.sh check build
	@$(MAKE) products

demo: setup
	@$(MAKE) demo-run

test:
	@scripts/setup.sh install test
	@$(MAKE) check

setup:
	@scripts/setup.sh install build

# A second make in this checkout waits here, and then finds the generated files whole and fresh.
products:
	@mkdir -p build
	@flock --close build/.lock $(MAKE) locked-products

locked-products: $(PRODUCTS)

clean:
	rm -rf build

# Go knows best what is stale, so its targets always run.
$(OUT)/brood: FORCE
	$(TARGET_GO) build -o $@ ./cmd/brood

include make/compiler.mk
include make/demo.mk
include make/platform.mk
include make/install.mk
include make/check.mk
include make/bench.mk
include make/standin.mk
include make/gpu-check.mk
