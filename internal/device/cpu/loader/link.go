package loader

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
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
	// jmp *slot(%rip), padded with int3
	copy(l.draft[jump:], []byte{0xff, 0x25, 0, 0, 0, 0, 0xcc, 0xcc})
	binary.LittleEndian.PutUint32(l.draft[jump+2:], uint32(slot-(jump+6)))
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

func (l *linker) relocate(section []byte, start uint64, r elf.Rela64) error {
	index, kind := uint64(elf.R_SYM64(r.Info)), elf.R_X86_64(elf.R_TYPE64(r.Info))
	if index >= uint64(len(l.symbols)) {
		return fmt.Errorf("a relocation names symbol %d of %d", index, len(l.symbols))
	}
	value, size, err := l.evaluate(kind, index, start+r.Off)
	value += uint64(r.Addend)
	switch {
	case err != nil:
		return err
	case !within(r.Off, size, uint64(len(section))):
		return fmt.Errorf("a relocation at %d lies outside its section", r.Off)
	case size == 8:
		binary.LittleEndian.PutUint64(section[r.Off:], value)
	case size == 4 && int64(value) != int64(int32(value)):
		return fmt.Errorf("the symbol %q is out of reach of %v", l.symbols[index].Name, kind)
	case size == 4:
		binary.LittleEndian.PutUint32(section[r.Off:], uint32(value))
	}
	return nil
}

// evaluate gives a relocation's value without its addend, and its size in bytes.
func (l *linker) evaluate(kind elf.R_X86_64, index, place uint64) (value, size uint64, err error) {
	base := address(l.code)
	table := base + l.layout.slots
	symbol := binary.LittleEndian.Uint64(l.draft[l.layout.slots+index*slotBytes:])
	switch kind {
	case elf.R_X86_64_NONE:
		return 0, 0, nil
	case elf.R_X86_64_64:
		return symbol, 8, nil
	case elf.R_X86_64_PC64:
		return symbol - place, 8, nil
	case elf.R_X86_64_PC32:
		return symbol - place, 4, nil
	case elf.R_X86_64_PLT32:
		if l.symbols[index].Section == elf.SHN_UNDEF {
			symbol = base + l.layout.jumps + index*jumpBytes
		}
		return symbol - place, 4, nil
	case elf.R_X86_64_GOTPCREL, elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX:
		return table + index*slotBytes - place, 4, nil
	case elf.R_X86_64_GOTPC32:
		return table - place, 4, nil
	case elf.R_X86_64_GOTPC64:
		return table - place, 8, nil
	case elf.R_X86_64_GOTOFF64:
		return symbol - table, 8, nil
	case elf.R_X86_64_GOT64:
		return index * slotBytes, 8, nil
	default:
		return 0, 0, fmt.Errorf("the relocation %v has no place in position-independent code", kind)
	}
}
