# Installing and packaging. See docs/install.md.

PREFIX ?= /usr/local
# Where the packages go, and how hard gzip works on them, from 1 to 9.
PACKAGE_DIR ?= build
PACKAGE_LEVEL ?= 9
# The scripts read these from the environment, where any path stays whole.
export PREFIX DESTDIR ICD_DIR PACKAGE_DIR PACKAGE_LEVEL GO OUT CROSS

.PHONY: install uninstall shared-llvm package conda test-conda

# Under sudo, Go is seldom on the path, and a build would leave root's files in the checkout.
install: $(if $(SUDO_USER),,all)
	@scripts/install.sh install

uninstall:
	@scripts/install.sh uninstall

# Native products whose compiler loads LLVM's shared libraries, as those for arm64 and for conda do.
SHARED_LLVM := build/shared-llvm
shared-llvm: all
	@$(MAKE) products CROSS= OUT=$(SHARED_LLVM)

# The native products tell the version, and which packages the others depend on.
package: all $(if $(CROSS),shared-llvm)
	@$(if $(CROSS),NATIVE=$(SHARED_LLVM) )scripts/package.sh system

conda: $(if $(CROSS),,shared-llvm)
	$(if $(CROSS),$(error The conda package is made on the processor that it is for))
	@OUT=$(SHARED_LLVM) scripts/package.sh conda

test-conda: shared-llvm
	$(GO) test -count=1 ./test/install -run Scripts/conda -conda
