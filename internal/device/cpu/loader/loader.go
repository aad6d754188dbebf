// Package loader makes the compiler's position-independent x86-64 objects runnable, without a
// system linker. No page is ever both writable and executable.
package loader

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Resolver gives the address of a symbol that an object leaves undefined.
type Resolver func(name string) (address uint64, found bool)

// Image is an object in memory.
type Image struct {
	// memory is the aligned part of the mapping.
	mapping, memory []byte
	exports         map[string][]byte

	code     []byte
	layout   *layout
	hasLines bool
}

// Load places an object in memory, relocates it and protects its pages. The image keeps the code.
func Load(code []byte, resolve Resolver) (*Image, error) {
	file, symbols, err := parse(code)
	if err != nil {
		return nil, err
	}
	plan, err := newLayout(file, symbols, uint64(len(code)))
	if err != nil {
		return nil, err
	}
	mapping, err := unix.Mmap(-1, 0, int(plan.size+plan.alignment), unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("map %d bytes: %w", plan.size, err)
	}
	image := &Image{
		mapping:  mapping,
		memory:   mapping[-address(mapping)%plan.alignment:][:plan.size],
		code:     code,
		layout:   plan,
		hasLines: file.Section(".debug_line") != nil,
	}
	l := &linker{
		layout:  plan,
		code:    code,
		file:    file,
		symbols: symbols,
		memory:  image.memory,
	}
	if image.exports, err = l.link(resolve); err != nil {
		image.Release()
		return nil, err
	}
	return image, nil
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
	if file.Type != elf.ET_REL || file.Machine != elf.EM_X86_64 || file.Class != elf.ELFCLASS64 ||
		file.Data != elf.ELFDATA2LSB {
		return nil, nil, fmt.Errorf("the code is %v for %v, not a relocatable x86-64 object", file.Type, file.Machine)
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
	offset := at - address(i.mapping)
	if offset >= uint64(len(i.mapping)) {
		return "", false
	}
	text, _, ended := bytes.Cut(i.mapping[offset:], []byte{0})
	return string(text), ended
}

// Release unmaps the image.
func (i *Image) Release() {
	_ = unix.Munmap(i.mapping) // fails only for a range that is not a mapping
	*i = Image{}
}
