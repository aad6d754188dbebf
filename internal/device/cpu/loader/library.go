package loader

import (
	"debug/elf"
	"encoding/binary"
	"slices"
	"unsafe"
)

// asLibrary makes the object look to tools like a linked library, with the loaded code at its end.
// An address in that code is also its offset in the file. Some versions of perf hang on a plain
// object, which has code at address 0.
func (i *Image) asLibrary() (library []byte, codeOffset uint64, err error) {
	file, symbols, err := parse(i.object)
	if err != nil {
		return nil, 0, err
	}
	library = append(slices.Clone(i.object), make([]byte, -uint64(len(i.object))%pageBytes)...)
	codeOffset = uint64(len(library))
	binary.LittleEndian.PutUint16(library[unsafe.Offsetof(elf.Header64{}.Type):], uint16(elf.ET_DYN))
	sections := i.sectionAddresses()
	for section := range sections {
		sections[section] += codeOffset - address(i.code)
		setField(library, section, addressField, sections[section])
		if _, isCode := i.layout.code.sections[section]; isCode {
			setField(library, section, offsetField, sections[section])
		}
	}
	for index := range symbols {
		if start, loaded := sections[symbols[index].Section]; loaded {
			symbols[index].Value += start
			at := file.SectionByType(elf.SHT_SYMTAB).Offset + uint64(index)*elf.Sym64Size
			patch(library, at+uint64(unsafe.Offsetof(elf.Sym64{}.Value)), symbols[index].Value, 8)
		}
	}
	for _, section := range file.Sections {
		if section.Type == elf.SHT_RELA && int(section.Info) < len(file.Sections) { //nolint:misspell // ELF's own name
			resolveDebugSection(library, section, file.Sections[section.Info], symbols)
		}
	}
	return append(library, i.code...), codeOffset, nil
}

// resolveDebugSection applies the relocations of a section that is not loaded. They are all absolute.
func resolveDebugSection(library []byte, relocations, target *elf.Section, symbols []elf.Symbol) {
	if target.Flags&elf.SHF_ALLOC != 0 {
		return
	}
	entries, _ := relocations.Data() // none if it is damaged
	for ; len(entries) >= relocationBytes; entries = entries[relocationBytes:] {
		r := readRelocation(entries)
		if symbol := int(elf.R_SYM64(r.Info)); symbol < len(symbols) {
			patch(library, target.Offset+r.Off, symbols[symbol].Value+uint64(r.Addend), absoluteBytes[relocationKind(elf.R_TYPE64(r.Info))])
		}
	}
}
