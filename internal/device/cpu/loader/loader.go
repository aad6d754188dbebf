// Package loader makes the compiler's position-independent objects runnable, without a
// system linker. No page is ever both writable and executable.
package loader

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// Resolver gives the address of a symbol that an object leaves undefined.
type Resolver func(name string) (address uint64, found bool)

// Image is an object in memory.
type Image struct {
	object     []byte
	layout     *layout
	allocation allocation
	code, data []byte
	exports    map[string][]byte
	hasLines   bool
}

// Load places an object in the arena and relocates it. The image keeps the object.
func (a *Arena) Load(object []byte, resolve Resolver) (*Image, error) {
	return load(object, resolve, a.allocate)
}

func load(object []byte, resolve Resolver, allocate func(codeBytes, dataBytes uint64) (allocation, error)) (*Image, error) {
	file, symbols, err := parse(object)
	if err != nil {
		return nil, err
	}
	plan, err := newLayout(file, symbols, uint64(len(object)))
	if err != nil {
		return nil, err
	}
	// A spoilt chunk is retired on release, and a new one is made in the way that is still allowed.
	for {
		memory, err := allocate(plan.code.room(pageBytes), plan.data.room(dataGranule))
		if err != nil {
			return nil, err
		}
		image := &Image{
			object: object, layout: plan, allocation: memory, hasLines: file.Section(".debug_line") != nil,
			code: plan.code.in(memory.code.in(memory.chunk.memory)), data: plan.data.in(memory.data.in(memory.chunk.memory)),
		}
		if err = image.link(file, symbols, resolve); err == nil {
			refreshInstructions(image.code)
			return image, nil
		}
		isAliased := memory.chunk.alias != nil
		image.Release()
		if isAliased || !errors.Is(err, errNoLongerExecutable) {
			return nil, err
		}
	}
}

// sectionAddresses tells where each loaded section is.
func (i *Image) sectionAddresses() map[elf.SectionIndex]uint64 {
	addresses := map[elf.SectionIndex]uint64{}
	for index, start := range i.layout.code.sections {
		addresses[index] = address(i.code) + start
	}
	for index, start := range i.layout.data.sections {
		addresses[index] = address(i.data) + start
	}
	return addresses
}

// parse returns the symbols by their index in the file.
func parse(code []byte) (file *elf.File, symbols []elf.Symbol, err error) {
	defer func() {
		// debug/elf does not promise to survive damaged input.
		if problem := recover(); problem != nil {
			err = fmt.Errorf("read object: %v", problem)
		}
	}()
	if file, err = elf.NewFile(bytes.NewReader(code)); err != nil {
		return nil, nil, fmt.Errorf("read object: %w", err)
	}
	if file.Type != elf.ET_REL || file.Machine != machine || file.Class != elf.ELFCLASS64 ||
		file.Data != elf.ELFDATA2LSB {
		return nil, nil, fmt.Errorf("the code is %v for %v, not a relocatable object for %v", file.Type, file.Machine, machine)
	}
	if symbols, err = file.Symbols(); err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return nil, nil, fmt.Errorf("read symbols: %w", err)
	}
	return file, append([]elf.Symbol{{Section: elf.SHN_ABS}}, symbols...), nil
}

func address(memory []byte) uint64 {
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(memory))))
}

// Export returns the memory of a global symbol.
func (i *Image) Export(name string) ([]byte, bool) {
	memory, found := i.exports[name]
	return memory, found
}

// Exports returns the memory of each global symbol whose name has a prefix.
func (i *Image) Exports(prefix string) (found [][]byte) {
	for name, memory := range i.exports {
		if strings.HasPrefix(name, prefix) {
			found = append(found, memory)
		}
	}
	return found
}

// Resolve is the Resolver of the image's global symbols.
func (i *Image) Resolve(name string) (uint64, bool) {
	memory, found := i.exports[name]
	return address(memory), found
}

// String returns the C string at an address, if the image holds it.
func (i *Image) String(at uint64) (string, bool) {
	for _, memory := range [][]byte{i.code, i.data} {
		if offset := at - address(memory); offset < uint64(len(memory)) {
			text, _, ended := bytes.Cut(memory[offset:], []byte{0})
			return string(text), ended
		}
	}
	return "", false
}

// Release frees the image's memory.
func (i *Image) Release() {
	i.allocation.release()
	*i = Image{}
}
