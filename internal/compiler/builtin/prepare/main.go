// Prepare makes the files that package builtin embeds. Make runs it.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brood/internal/compiler/arch"
	"brood/internal/compiler/builtin/catalog"
	"brood/internal/compiler/llvm"
)

type inputs struct{ libclc, header, library string }

func main() {
	var in inputs
	flag.StringVar(&in.libclc, "libclc", "", "libclc's bitcode for nvptx64")
	flag.StringVar(&in.header, "header", "", "Clang's opencl-c-base.h")
	flag.StringVar(&in.library, "library", "", "the folder of Brood's own built-ins")
	output := flag.String("output", "", "the folder to fill")
	flag.Parse()
	for _, architecture := range arch.Libraries {
		if err := prepare(in, architecture, filepath.Join(*output, architecture.LibraryFolder)); err != nil {
			fmt.Fprintf(os.Stderr, "preparing the built-ins for %s: %v\n", architecture.LibraryFolder, err)
			os.Exit(1)
		}
	}
}

func prepare(in inputs, architecture arch.Architecture, folder string) error {
	header, err := os.ReadFile(in.header)
	if err != nil {
		return err
	}
	machine, err := architecture.NewMachine(nil)
	if err != nil {
		return err
	}
	defer machine.Dispose()
	a := assembler{llvm.NewContext(), architecture, machine, header}
	defer a.context.Dispose()
	module, err := a.assemble(in)
	if err != nil {
		return err
	}
	files := split(module)
	files[catalog.HeaderFile] = header
	return write(folder, files)
}

// split makes a module of each family of functions.
func split(module llvm.Module) map[string][]byte {
	families := map[string][]llvm.Value{}
	for _, function := range exported(module) {
		function.SetLinkage(llvm.LinkOnceODR)
		family := catalog.Part(function.Name())
		families[family] = append(families[family], function)
	}
	files := map[string][]byte{}
	for family, functions := range families {
		part := module.Extract(functions, nil)
		files[catalog.ModuleFile(family)] = part.Bitcode()
		part.Dispose()
		symbols := []byte{'\n'}
		for _, function := range functions {
			symbols = fmt.Appendln(symbols, function.Name())
		}
		files[catalog.SymbolsFile(family)] = symbols
	}
	return files
}

// exported lists the functions that a module offers to others.
func exported(module llvm.Module) []llvm.Value {
	return slices.DeleteFunc(slices.Collect(module.Functions()), func(function llvm.Value) bool {
		return function.IsDeclaration() || function.Linkage() == llvm.Internal || function.Linkage() == llvm.Private ||
			strings.HasPrefix(catalog.Family(function.Name()), "__clc_")
	})
}

// write replaces a folder, but only once all its new files are there.
func write(folder string, files map[string][]byte) error {
	fresh, err := os.MkdirTemp(filepath.Dir(filepath.Dir(folder)), ".prepare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(fresh)
	for name, contents := range files {
		if err := os.WriteFile(filepath.Join(fresh, name), contents, 0o644); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.Rename(fresh, folder)
}
