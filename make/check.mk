# What `make test` runs. Each step is a target of its own.

LINTER_VERSION := v2.15.0
LINTER ?= build/tools/$(LINTER_VERSION)/golangci-lint

# The distribution's mypy sees the distribution's NumPy, and need not be first on the path.
MYPY ?= $(or $(wildcard /usr/bin/mypy),mypy)

# The compiler serves one request at a time, the hosts under test/ are other processes, and the
# stand-in for the GPU has one lock, so the race detector has nothing to see in them.
SEQUENTIAL_PACKAGES := ^brood/(internal/compiler|cmd/brood-compile|test/standin|test/gpu-check|test/install|test$$)(/|$$)

.PHONY: check check-format check-vet check-lint check-c check-python check-go

check: check-format check-vet check-c check-python check-go check-lint
ifeq ($(shell uname -m),x86_64)
check: check-arm64
endif

check-format:
	@unformatted=$$("$$($(GO) env GOROOT)/bin/gofmt" -l .) && [ -z "$$unformatted" ] || \
		{ echo "Run gofmt -w on:" $$unformatted; exit 1; }

check-vet: products
	$(WITH_LLVM) $(GO) vet ./...

check-lint: products $(LINTER)
	$(WITH_LLVM) $(LINTER) run ./...

# C and C++ inside Go packages carry -Werror in their #cgo lines, and the test hosts get it from
# the tests that build them.
check-c: products
	$(CC) $(SHIM_FLAGS) $(CPPFLAGS) -Werror -fsyntax-only $(SHIM_SOURCES)
	$(CC) $(WARNINGS) $(CPPFLAGS) -Werror -O3 -fopenmp -fPIC -shared -o build/bench-openmp.so bench/workloads/*/*.c

check-python:
	$(MYPY)

# Results are never cached: Go cannot see that a test depends on what is in build/.
check-go: products
	$(WITH_LLVM) $(GO) test -count=1 $$($(GO) list ./... | grep -E '$(SEQUENTIAL_PACKAGES)')
	$(GO) test -count=1 -race $$($(GO) list ./... | grep -vE '$(SEQUENTIAL_PACKAGES)')

# DPC++ is too large for make test.
DPCPP ?= build/tools/dpcpp

.PHONY: test-sycl
test-sycl: all $(DPCPP)/bin/icpx
	$(GO) test -count=1 ./test -run SYCL -dpcpp '$(abspath $(DPCPP))'

build/tools/dpcpp/bin/icpx:
	micromamba create -q -y -p '$(CURDIR)/build/tools/dpcpp' --override-channels -c conda-forge dpcpp_impl_linux-64=2025.3

# The linter runs for seconds and takes minutes to compile, so it is built without optimisation.
build/tools/%/golangci-lint:
	GOBIN='$(CURDIR)/$(@D)' $(GO) install -gcflags='github.com/...=-N -l' -ldflags='-s -w' \
		github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*
