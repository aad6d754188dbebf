# The OpenCL platform: the file that names it to the ICD loader, the C shim that the loader opens,
# and the Go core that the shim opens.

SHIM_SOURCES := $(wildcard shim/*.c) build/shim/dispatch.c
SHIM_FLAGS := -std=gnu11 -D_GNU_SOURCE $(WARNINGS) -Ishim -Iinternal/capi

$(OUT)/brood.icd: FORCE
	@mkdir -p $(@D)
	@echo '$(CURDIR)/$(OUT)/libbrood.so' >$@

# Go's runtime as a guest: it sends no SIGURG (see shim/signals.c), keeps a host thread's stack
# large (see prepareThread), and lets a pointer hold a small number, as a host's user_data may.
# The checks of pointers that go to C are left to the tests.
CORE_SETTINGS := asyncpreemptoff=1,gcshrinkstackoff=1,invalidptr=0,cgocheck=0

$(OUT)/libbrood-core.so: FORCE
	$(TARGET_GO) build -buildmode=c-shared -ldflags=-X=runtime.godebugDefault=$(CORE_SETTINGS) -o $@ ./cmd/libbrood-core

build/shim/opencl.i: shim/command_buffer.h internal/capi/opencl.h internal/capi/extension.h
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -E -P -include internal/capi/opencl.h -o $@ $<

build/shim/dispatch.c: build/shim/opencl.i $(wildcard shim/*.h shim/generate/*.* internal/capi/*.go internal/contract/feature/*.go)
	$(GO) run ./shim/generate $< shim/platform.h internal/capi >$@

$(OUT)/libbrood.so: $(SHIM_SOURCES) $(wildcard shim/*.h internal/capi/*.h) shim/exports.map
	$(TARGET_CC) $(SHIM_FLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC -shared -pthread -o $@ $(SHIM_SOURCES) \
		-Wl,--version-script=shim/exports.map,-Bsymbolic,-z,nodelete,-z,defs $(LDFLAGS) -ldl
