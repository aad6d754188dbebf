// Package builtin links OpenCL C's built-in functions into a module.
//
// They come from libclc and from the OpenCL C in library/. When Brood is built, the program in
// prepare/ retargets both and cuts them into one small module for each function name, so that a
// build reads only what it uses. The results are embedded in the compiler.
package builtin

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"brood/internal/compiler/arch"
	"brood/internal/compiler/builtin/catalog"
	"brood/internal/compiler/llvm"
)

//go:embed all:prepared
var prepared embed.FS

// Library is the built-in functions of one architecture.
type Library struct {
	folder string
	// BaseHeader is the header of OpenCL C's types and constants with which the library was built.
	BaseHeader []byte
}

// Open returns an architecture's library.
func Open(architecture arch.Architecture) (Library, error) {
	folder := path.Join("prepared", architecture.LibraryFolder)
	header, err := prepared.ReadFile(path.Join(folder, catalog.HeaderFile))
	if errors.Is(err, fs.ErrNotExist) {
		return Library{}, fmt.Errorf("the compiler was built without the built-in functions for %s: build it with make", architecture.Name)
	}
	return Library{folder, header}, err
}

// Defines reports whether the library has a symbol.
func (l Library) Defines(symbol string) bool {
	symbols, err := prepared.ReadFile(path.Join(l.folder, catalog.SymbolsFile(catalog.Part(symbol))))
	return err == nil && bytes.Contains(symbols, []byte("\n"+symbol+"\n"))
}

// Link defines each built-in function that a retargeted module declares.
func (l Library) Link(module llvm.Module) error {
	families := map[string][]llvm.Value{}
	for function := range module.Functions() {
		if function.IsDeclaration() && l.Defines(function.Name()) {
			family := catalog.Part(function.Name())
			families[family] = append(families[family], function)
		}
	}
	var parts []llvm.Module
	for _, family := range slices.Sorted(maps.Keys(families)) {
		part := module.Extract(families[family], nil)
		if err := l.define(part, family); err != nil {
			return fmt.Errorf("linking the built-in %s: %w", family, err)
		}
		parts = append(parts, part)
	}
	// Each link costs as much as its destination is large, so the parts are joined in pairs first.
	for ; len(parts) > 1; parts = append(parts[2:], parts[0]) {
		if err := parts[0].Link(parts[1]); err != nil {
			return err
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return module.Link(parts[0])
}

// define gives bodies to a module of declarations.
func (l Library) define(part llvm.Module, family string) error {
	bitcode, err := prepared.ReadFile(path.Join(l.folder, catalog.ModuleFile(family)))
	if err != nil {
		return err
	}
	definitions, err := part.Context().ParseLazily(bitcode)
	if err != nil {
		return err
	}
	definitions.CopyTarget(part)
	if err := part.Link(definitions); err != nil {
		return err
	}
	for function := range part.Functions() {
		if function.Linkage() == llvm.LinkOnceODR {
			function.SetLinkage(llvm.WeakODR) // so that it survives the links to come
		}
	}
	return nil
}
