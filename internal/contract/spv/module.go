// Package spv knows the binary form of SPIR-V, and which parts of it Brood takes. The host checks a
// module's form with it, and the compiler reads the module through it.
package spv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
)

const (
	magic       = 0x07230203
	headerWords = 5
	// MaxMinorVersion is that of the newest SPIR-V 1 that Brood takes.
	MaxMinorVersion = 6
	// maxBound is SPIR-V's universal limit on ids.
	maxBound = 1<<22 - 1
)

// ID names a type, a value or a label.
type ID = uint32

// Module is a sequence of whole instructions.
type Module struct{ words []uint32 }

// Instruction has zeros for the ids that its opcode lacks.
type Instruction struct {
	// Name is that of the opcode, such as "IAdd".
	Name         string
	Type, Result ID
	Operands     []uint32
	// Offset is the place in the module, in words.
	Offset int
}

// IsModule reports whether some bytes begin as SPIR-V does.
func IsModule(bytes []byte) bool { return byteOrder(bytes) != nil }

func byteOrder(bytes []byte) binary.ByteOrder {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(bytes) >= 4 && order.Uint32(bytes) == magic {
			return order
		}
	}
	return nil
}

// Parse checks the header, the length of each instruction, and the ids of results. It takes either byte order.
func Parse(bytes []byte) (Module, error) {
	order := byteOrder(bytes)
	if order == nil {
		return Module{}, errors.New("the module does not begin with SPIR-V's magic number")
	}
	if len(bytes)%4 != 0 || len(bytes) <= 4*headerWords {
		return Module{}, fmt.Errorf("the SPIR-V module is cut short, at %d bytes", len(bytes))
	}
	words := make([]uint32, len(bytes)/4)
	for i := range words {
		words[i] = order.Uint32(bytes[4*i:])
	}
	major, minor, bound := words[1]>>16, words[1]>>8&0xff, words[3]
	if major != 1 || minor > MaxMinorVersion {
		return Module{}, fmt.Errorf("the module is SPIR-V %d.%d, and Brood takes 1.0 to 1.%d", major, minor, MaxMinorVersion)
	}
	if bound > maxBound {
		return Module{}, fmt.Errorf("the SPIR-V module claims %d ids, and the limit is %d", bound, maxBound)
	}
	for offset := headerWords; offset < len(words); offset += int(words[offset] >> 16) {
		opcode, length := Opcodes.find(words[offset]&0xffff), int(words[offset]>>16)
		if length <= int(opcode.results) || length > len(words)-offset {
			return Module{}, fmt.Errorf("the SPIR-V module is cut short in Op%s, at byte %d", opcode.name, 4*offset)
		}
		if id := words[offset+int(opcode.results)]; opcode.results > 0 && (id == 0 || id >= bound) {
			return Module{}, fmt.Errorf("the id %d at byte %d is outside the SPIR-V module's bound of %d", id, 4*offset, bound)
		}
	}
	return Module{words}, nil
}

// At returns the instruction that has an Offset.
func (m Module) At(offset int) Instruction {
	opcode, words := Opcodes.find(m.words[offset]&0xffff), m.words[offset:][:m.words[offset]>>16]
	instruction := Instruction{Name: opcode.name, Operands: words[1+opcode.results:], Offset: offset}
	if opcode.results > 0 {
		instruction.Result = words[opcode.results]
	}
	if opcode.results > 1 {
		instruction.Type = words[1]
	}
	return instruction
}

// All yields each instruction.
func (m Module) All() iter.Seq[Instruction] { return m.From(headerWords) }

// From yields the instructions from the one that has an Offset on.
func (m Module) From(offset int) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for at := offset; at < len(m.words) && yield(m.At(at)); {
			at += int(m.words[at] >> 16)
		}
	}
}

// SpecializationSizes gives the bytes of each specialization constant, by its SpecId. A Boolean has one.
func (m Module) SpecializationSizes() map[uint32]uint64 {
	sizes, specIDs, typeSizes := map[uint32]uint64{}, map[ID]uint32{}, map[ID]uint64{}
	for in := range m.All() {
		switch operands := in.Operands; {
		case in.Name == "Decorate" && len(operands) > 2 && Decoration.Name(operands[1]) == "SpecId":
			specIDs[operands[0]] = operands[2]
		case in.Name == "TypeBool":
			typeSizes[in.Result] = 1
		case (in.Name == "TypeInt" || in.Name == "TypeFloat") && len(operands) > 0:
			typeSizes[in.Result] = (uint64(operands[0]) + 7) / 8
		case in.Name == "Function":
			return sizes
		default:
			if specID, isSpecialized := specIDs[in.Result]; isSpecialized {
				sizes[specID] = typeSizes[in.Type]
			}
		}
	}
	return sizes
}
