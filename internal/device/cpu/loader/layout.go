package loader

import (
	"debug/elf"
	"fmt"
	"math/bits"
)

const (
	// maxImageBytes keeps everything in an image within reach of a 32-bit displacement.
	maxImageBytes = 1 << 31
	// Each symbol has a slot in the table of addresses (the GOT), and a jump through it (the PLT).
	slotBytes = 8
)

// A segment is the sections that share one protection.
type segment struct {
	sections        map[elf.SectionIndex]uint64
	size, alignment uint64
}

// A layout says where each part of an object goes, as offsets in its segment.
type layout struct {
	// code has the constants too, after the instructions.
	code, data   segment
	slots, jumps uint64
}

func newLayout(file *elf.File, symbols []elf.Symbol, fileBytes uint64) (*layout, error) {
	l := &layout{}
	l.code.sections, l.data.sections = map[elf.SectionIndex]uint64{}, map[elf.SectionIndex]uint64{}
	for _, instructions := range []elf.SectionFlag{elf.SHF_EXECINSTR, 0} {
		for index, section := range file.Sections {
			if section.Flags&elf.SHF_ALLOC == 0 || section.Flags&elf.SHF_EXECINSTR != instructions {
				continue
			}
			if err := checkSection(section, fileBytes); err != nil {
				return nil, err
			}
			home := &l.code
			if instructions == 0 && section.Flags&elf.SHF_WRITE != 0 {
				home = &l.data
			}
			home.sections[elf.SectionIndex(index)] = home.place(section.Size, max(section.Addralign, 1))
		}
		if instructions != 0 { // a call may not reach past the constants
			l.jumps = l.code.place(uint64(len(symbols))*jumpBytes, jumpBytes)
		}
	}
	l.slots = l.code.place(uint64(len(symbols))*slotBytes, slotBytes)
	if size := l.code.size + l.data.size; size > maxImageBytes {
		return nil, fmt.Errorf("the object needs %d bytes, and at most %d can be loaded", size, maxImageBytes)
	}
	return l, nil
}

func (s *segment) place(size, alignment uint64) uint64 {
	start := alignUp(s.size, alignment)
	s.size, s.alignment = start+size, max(s.alignment, alignment)
	return start
}

// room is what the segment needs of a block that starts at a multiple of a granule.
func (s *segment) room(granule uint64) uint64 { return s.size + max(s.alignment, granule) - granule }

// in returns the segment's part of a block.
func (s *segment) in(block []byte) []byte {
	return block[-address(block)%max(s.alignment, 1):][:s.size]
}

func alignUp(size, alignment uint64) uint64 { return (size + alignment - 1) &^ (alignment - 1) }

func checkSection(section *elf.Section, fileBytes uint64) error {
	switch {
	case section.Size > maxImageBytes:
		return fmt.Errorf("section %s needs %d bytes, and at most %d can be loaded", section.Name, section.Size, maxImageBytes)
	case section.Addralign > maxImageBytes || bits.OnesCount64(section.Addralign) > 1:
		return fmt.Errorf("section %s has the impossible alignment %d", section.Name, section.Addralign)
	case section.Flags&(elf.SHF_TLS|elf.SHF_COMPRESSED) != 0:
		return fmt.Errorf("section %s has the unsupported flags %v", section.Name, section.Flags)
	case section.Type != elf.SHT_NOBITS && !within(section.Offset, section.Size, fileBytes):
		return fmt.Errorf("section %s lies outside the object", section.Name)
	}
	return nil
}

// within tells whether size bytes at an offset fit in a total.
func within(offset, size, total uint64) bool {
	return offset <= total && size <= total-offset
}
