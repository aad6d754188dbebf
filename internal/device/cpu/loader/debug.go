package loader

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"
)

// Where the fields that tools need changed lie in a section's header.
const (
	addressField = uint64(unsafe.Offsetof(elf.Section64{}.Addr))
	offsetField  = uint64(unsafe.Offsetof(elf.Section64{}.Off))
)

// setField changes a section's header in a copy of an object that has been loaded.
func setField(object []byte, section elf.SectionIndex, field, value uint64) {
	var header elf.Header64
	table := binary.LittleEndian.Uint64(object[unsafe.Offsetof(header.Shoff):])
	entryBytes := uint64(binary.LittleEndian.Uint16(object[unsafe.Offsetof(header.Shentsize):]))
	patch(object, table+uint64(section)*entryBytes+field, value, 8)
}

// patch stores the low bytes of a value, if their place is within the object.
func patch(object []byte, at, value, size uint64) {
	if within(at, size, uint64(len(object))) {
		copy(object[at:][:size], binary.LittleEndian.AppendUint64(nil, value))
	}
}

// PlacedObject returns the object with the address of each loaded section, as a debugger wants it.
func (i *Image) PlacedObject() []byte {
	object := slices.Clone(i.object)
	for section, start := range i.sectionAddresses() {
		setField(object, section, addressField, start)
	}
	return object
}

// HasLines reports whether the code was built with a line table.
func (i *Image) HasLines() bool { return i.hasLines }

// Line returns the source of the instruction at an address as FILE:LINE, or "" if it is not known.
func (i *Image) Line(at uint64) (line string) {
	// All code is in one section, which comes first.
	offset := at - address(i.code)
	if !i.hasLines || offset >= uint64(len(i.code)) {
		return ""
	}
	defer func() {
		if recover() != nil { // debug/dwarf does not promise to survive damaged input
			line = ""
		}
	}()
	file, err := elf.NewFile(bytes.NewReader(i.object))
	if err != nil {
		return ""
	}
	data, err := file.DWARF()
	if err != nil {
		return ""
	}
	return lineAt(data, offset)
}

func lineAt(data *dwarf.Data, offset uint64) string {
	unit, err := data.Reader().SeekPC(offset)
	if err != nil {
		return ""
	}
	var entry dwarf.LineEntry
	lines, _ := data.LineReader(unit) // nil on failure
	if lines == nil || lines.SeekPC(offset, &entry) != nil || entry.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", entry.File.Name, entry.Line)
}
