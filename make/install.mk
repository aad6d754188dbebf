# Installing and packaging. See docs/install.md.

PREFIX ?= /usr/local
# Where the packages go, and how hard gzip works on them, from 1 to 9.
PACKAGE_DIR ?= build
PACKAGE_LEVEL ?= 9
# The scripts read these from the environment, where any path stays whole.
export PREFIX DESTDIR ICD_DIR PACKAGE_DIR PACKAGE_LEVEL GO

.PHONY: install uninstall package

# Under sudo, Go is seldom on the path, and a build would leave root's files in the checkout.
install: $(if $(SUDO_USER),,all)
	@scripts/install.sh install

uninstall:
	@scripts/install.sh uninstall

package: all
	@scripts/package.sh
