# The compiler, and the built-in functions that it embeds.

# The #cgo lines name Debian's folder, so that plain go commands work there. Another goes before it.
DEBIAN_LLVM_HOME := /usr/lib/llvm-22
LLVM_HOME ?= $(DEBIAN_LLVM_HOME)
LIBCLC ?= $(firstword $(wildcard $(addsuffix /clc/nvptx64--.bc,$(LLVM_HOME)/share /usr/lib /usr/lib64 /usr/share)))
export LLVM_HOME LIBCLC
ifneq ($(LLVM_HOME),$(DEBIAN_LLVM_HOME))
WITH_LLVM := CGO_CPPFLAGS='-isystem $(LLVM_HOME)/include $(CGO_CPPFLAGS)' \
	CGO_LDFLAGS='-L$(LLVM_HOME)/lib -Wl,-rpath,$(LLVM_HOME)/lib $(CGO_LDFLAGS)'
endif

# A compiler that holds LLVM starts 14 ms sooner, and runs where LLVM is not installed. lld takes a symbol from
# an archive that precedes the shared libraries of the #cgo lines, and then leaves those out.
ifeq ($(OUT) $(LLVM_HOME) $(shell uname -m),build $(DEBIAN_LLVM_HOME) x86_64)
LLVM_ARCHIVES := $(addprefix $(LLVM_HOME)/lib/lib,clang[A-Z]*.a LLVM*.a Polly*.a)
STATIC_LINKER := $(CXX) -B$(LLVM_HOME)/bin -fuse-ld=lld -static-libstdc++ -Wl,--gc-sections,--as-needed
HOLDING_LLVM := -ldflags="-extld '$(STATIC_LINKER) $$(echo $(LLVM_ARCHIVES))' -extldflags '-lz -lzstd'"
endif

OPENCL_BASE_HEADER := $(LLVM_HOME)/lib/clang/22/include/opencl-c-base.h

BUILTIN := internal/compiler/builtin
# The last file that is written. It lies with the rest, so that neither outlives the other.
PREPARED_BUILTINS := $(BUILTIN)/prepared/stamp
BUILTIN_INPUTS := $(wildcard $(LIBCLC) $(OPENCL_BASE_HEADER)) \
	$(shell find $(BUILTIN)/library) $(wildcard internal/device/*/native/library.h internal/contract/abi/*.h) \
	$(filter-out %_test.go,$(wildcard $(addsuffix /*.*,$(BUILTIN)/prepare $(BUILTIN)/catalog internal/contract/feature \
		$(addprefix internal/compiler/,arch clang frontend llvm/extract lower attribute))))

$(PREPARED_BUILTINS): $(BUILTIN_INPUTS)
	$(WITH_LLVM) $(GO) run ./$(BUILTIN)/prepare -libclc $(LIBCLC) -header $(OPENCL_BASE_HEADER) \
		-library $(BUILTIN)/library -output $(@D)
	@touch $@

$(OUT)/brood-compile: $(PREPARED_BUILTINS) FORCE
	$(TARGET_LLVM) $(TARGET_GO) build $(HOLDING_LLVM) -o $@ ./cmd/brood-compile

.PHONY: clean-builtins
clean: clean-builtins
clean-builtins:
	rm -rf $(BUILTIN)/prepared/*
