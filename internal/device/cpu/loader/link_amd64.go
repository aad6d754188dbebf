package loader

import (
	"debug/elf"
	"encoding/binary"
)

const (
	machine   = elf.EM_X86_64
	jumpBytes = 8
)

type relocationKind = elf.R_X86_64

// absoluteBytes has the sizes of the relocations that store an address.
var absoluteBytes = map[relocationKind]uint64{elf.R_X86_64_32: 4, elf.R_X86_64_64: 8}

// writeJump writes `jmp *slot(%rip)`, padded with int3.
func writeJump(code []byte, place, slot uint64) {
	copy(code, []byte{0xff, 0x25, 0, 0, 0, 0, 0xcc, 0xcc})
	binary.LittleEndian.PutUint32(code[2:], uint32(slot-(place+6)))
}

func (r reference) evaluate(kind relocationKind) (field, error) {
	switch kind {
	case elf.R_X86_64_NONE:
		return field{isInReach: true}, nil
	case elf.R_X86_64_64:
		return longField(r.symbol + r.addend), nil
	case elf.R_X86_64_PC64:
		return longField(r.symbol + r.addend - r.place), nil
	case elf.R_X86_64_PC32:
		return shortField(r.symbol + r.addend - r.place), nil
	case elf.R_X86_64_PLT32:
		return shortField(r.callee + r.addend - r.place), nil
	case elf.R_X86_64_GOTPCREL, elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX:
		return shortField(r.slot + r.addend - r.place), nil
	case elf.R_X86_64_GOTPC32:
		return shortField(r.table + r.addend - r.place), nil
	case elf.R_X86_64_GOTPC64:
		return longField(r.table + r.addend - r.place), nil
	case elf.R_X86_64_GOTOFF64:
		return longField(r.symbol + r.addend - r.table), nil
	case elf.R_X86_64_GOT64:
		return longField(r.slot + r.addend - r.table), nil
	default:
		return field{}, unsupported(kind)
	}
}

// refreshInstructions has nothing to do, since the processor fetches what has been stored.
func refreshInstructions([]byte) {}
