# The compiler, and the built-in functions that it embeds.

LLVM_HOME := /usr/lib/llvm-22
LIBCLC := /usr/lib/clc/nvptx64--.bc
OPENCL_BASE_HEADER := $(LLVM_HOME)/lib/clang/22/include/opencl-c-base.h

BUILTIN := internal/compiler/builtin
# The last file that is written. It lies with the rest, so that neither outlives the other.
PREPARED_BUILTINS := $(BUILTIN)/prepared/stamp
BUILTIN_INPUTS := $(wildcard $(LIBCLC) $(OPENCL_BASE_HEADER)) \
	$(shell find $(BUILTIN)/library) $(wildcard internal/device/*/native/library.h) \
	$(filter-out %_test.go,$(wildcard $(addsuffix /*.*,$(BUILTIN)/prepare $(BUILTIN)/catalog internal/feature \
		$(addprefix internal/compiler/,arch clang frontend llvm/extract lower mark))))

$(PREPARED_BUILTINS): $(BUILTIN_INPUTS)
	$(GO) run ./$(BUILTIN)/prepare -libclc $(LIBCLC) -header $(OPENCL_BASE_HEADER) \
		-library $(BUILTIN)/library -output $(@D)
	@touch $@

build/brood-compile: $(PREPARED_BUILTINS) FORCE
	$(GO) build -o $@ ./cmd/brood-compile

.PHONY: clean-builtins
clean: clean-builtins
clean-builtins:
	rm -rf $(BUILTIN)/prepared/*
