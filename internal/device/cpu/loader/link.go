package loader

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math"
)

const (
	relocationBytes = 24
	tableSymbol     = "_GLOBAL_OFFSET_TABLE_"
)

// A linker fills the memory of one image.
type linker struct {
	*Image
	file     *elf.File
	symbols  []elf.Symbol
	sections map[elf.SectionIndex]uint64
	// draft is where the code is written, which need not be where it runs.
	draft []byte
}

func (i *Image) link(file *elf.File, symbols []elf.Symbol, resolve Resolver) error {
	chunk, code := i.allocation.chunk, i.allocation.code
	return chunk.writeCode(code, func(pages []byte) error {
		l := linker{i, file, symbols, i.sectionAddresses(), pages[address(i.code)-address(code.in(chunk.memory)):]}
		for index := range l.sections {
			if section := file.Sections[index]; section.Type != elf.SHT_NOBITS {
				copy(l.contents(index, l.draft), i.object[section.Offset:][:section.Size])
			}
		}
		if err := l.bind(resolve); err != nil {
			return err
		}
		for _, section := range file.Sections {
			if err := l.relocateAll(section); err != nil {
				return fmt.Errorf("section %s: %w", section.Name, err)
			}
		}
		return nil
	})
}

// contents returns a loaded section, in one of the views of the code if it is there.
func (l *linker) contents(index elf.SectionIndex, code []byte) []byte {
	size := l.file.Sections[index].Size
	if start, isCode := l.layout.code.sections[index]; isCode {
		return code[start:][:size]
	}
	return l.data[l.layout.data.sections[index]:][:size]
}

// bind gives every symbol its slot and its jump.
func (l *linker) bind(resolve Resolver) error {
	l.exports = map[string][]byte{}
	for index, symbol := range l.symbols {
		var value uint64
		start, loaded := l.sections[symbol.Section]
		switch {
		case symbol.Name == tableSymbol:
			value = address(l.code) + l.layout.slots
		case symbol.Section == elf.SHN_UNDEF:
			var found bool
			if value, found = resolve(symbol.Name); !found {
				return fmt.Errorf("the code needs the symbol %q, which nothing defines", symbol.Name)
			}
		case symbol.Section == elf.SHN_ABS:
			value = symbol.Value
		case symbol.Section == elf.SHN_COMMON:
			return fmt.Errorf("the symbol %q has no section of its own", symbol.Name)
		case loaded:
			if !within(symbol.Value, symbol.Size, l.file.Sections[symbol.Section].Size) {
				return fmt.Errorf("the symbol %q lies outside its section", symbol.Name)
			}
			value = start + symbol.Value
			if elf.ST_BIND(symbol.Info) != elf.STB_LOCAL {
				l.exports[symbol.Name] = l.contents(symbol.Section, l.code)[symbol.Value:][:symbol.Size]
			}
		}
		l.setSlot(uint64(index), value)
	}
	return nil
}

func (l *linker) setSlot(index, value uint64) {
	slot, jump := l.layout.slots+index*slotBytes, l.layout.jumps+index*jumpBytes
	binary.LittleEndian.PutUint64(l.draft[slot:], value)
	writeJump(l.draft[jump:], address(l.code)+jump, address(l.code)+slot)
}

func (l *linker) relocateAll(section *elf.Section) error {
	target := elf.SectionIndex(section.Info)
	start, loaded := l.sections[target]
	if section.Type != elf.SHT_RELA || !loaded { //nolint:misspell // ELF's own name
		return nil
	}
	if !within(section.Offset, section.Size, uint64(len(l.object))) || section.Size%relocationBytes != 0 {
		return fmt.Errorf("its %d bytes are not whole relocations within the object", section.Size)
	}
	memory := l.contents(target, l.draft)
	for rest := l.object[section.Offset:][:section.Size]; len(rest) > 0; rest = rest[relocationBytes:] {
		if err := l.relocate(memory, start, readRelocation(rest)); err != nil {
			return err
		}
	}
	return nil
}

func readRelocation(entry []byte) elf.Rela64 {
	order := binary.LittleEndian
	return elf.Rela64{Off: order.Uint64(entry), Info: order.Uint64(entry[8:]), Addend: int64(order.Uint64(entry[16:]))}
}

// A reference is the symbol of a relocation, and the addresses through which code may reach it.
type reference struct {
	place, addend uint64
	// symbol and callee differ for a function outside the image, which is called through its jump.
	symbol, callee uint64
	table, slot    uint64
}

// A field is the bits that a relocation sets, in a word of some bytes.
type field struct {
	bytes, mask, bits uint64
	isInReach         bool
}

func longField(value uint64) field { return field{8, math.MaxUint64, value, true} }

func shortField(distance uint64) field { return field{4, math.MaxUint32, distance, fits(distance, 32)} }

// fits tells whether a signed number has no more than some bits.
func fits(value uint64, bits int) bool { return int64(value<<(64-bits))>>(64-bits) == int64(value) }

func unsupported(kind fmt.Stringer) error {
	return fmt.Errorf("the relocation %v has no place in position-independent code", kind)
}

func (l *linker) relocate(section []byte, start uint64, r elf.Rela64) error {
	index := uint64(elf.R_SYM64(r.Info))
	if index >= uint64(len(l.symbols)) {
		return fmt.Errorf("a relocation names symbol %d of %d", index, len(l.symbols))
	}
	table, symbol := address(l.code)+l.layout.slots, binary.LittleEndian.Uint64(l.draft[l.layout.slots+index*slotBytes:])
	to := reference{place: start + r.Off, addend: uint64(r.Addend), symbol: symbol, callee: symbol, table: table, slot: table + index*slotBytes}
	if l.symbols[index].Section == elf.SHN_UNDEF {
		to.callee = address(l.code) + l.layout.jumps + index*jumpBytes
	}
	kind := relocationKind(elf.R_TYPE64(r.Info))
	f, err := to.evaluate(kind)
	switch {
	case err != nil:
		return err
	case !within(r.Off, f.bytes, uint64(len(section))):
		return fmt.Errorf("a relocation at %d lies outside its section", r.Off)
	case !f.isInReach:
		return fmt.Errorf("the symbol %q is out of reach of %v", l.symbols[index].Name, kind)
	}
	for i := range f.bytes {
		mask := byte(f.mask >> (8 * i))
		section[r.Off+i] = section[r.Off+i]&^mask | byte(f.bits>>(8*i))&mask
	}
	return nil
}
