package loader

/*
#cgo CFLAGS: -Wall -Wextra -Werror
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

static void refresh_instructions(void *code, size_t bytes) {
	__builtin___clear_cache(code, (char *)code + bytes);
	syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
	syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
}
*/
import "C"

import (
	"debug/elf"
	"encoding/binary"
	"unsafe"
)

const (
	machine   = elf.EM_AARCH64
	jumpBytes = 16
)

type relocationKind = elf.R_AARCH64

// absoluteBytes has the sizes of the relocations that store an address.
var absoluteBytes = map[relocationKind]uint64{elf.R_AARCH64_ABS32: 4, elf.R_AARCH64_ABS64: 8}

// lowScales has the relocations that put the rest of an address into an instruction, in units of a power of two.
var lowScales = map[relocationKind]int{
	elf.R_AARCH64_ADD_ABS_LO12_NC: 0, elf.R_AARCH64_LDST8_ABS_LO12_NC: 0, elf.R_AARCH64_LDST16_ABS_LO12_NC: 1,
	elf.R_AARCH64_LDST32_ABS_LO12_NC: 2, elf.R_AARCH64_LDST64_ABS_LO12_NC: 3, elf.R_AARCH64_LDST128_ABS_LO12_NC: 4,
}

// writeJump uses x16, which any call may overwrite.
func writeJump(code []byte, place, slot uint64) {
	const adrp, ldr, br, brk = 0x90000010, 0xf9400210, 0xd61f0200, 0xd4200000
	for i, instruction := range []uint64{adrp | pageField(place, slot).bits, ldr | lowField(slot, 3).bits, br, brk} {
		binary.LittleEndian.PutUint32(code[4*i:], uint32(instruction))
	}
}

// pageField is the operand of adrp, whose pages are 4 KiB whatever the system's are.
func pageField(place, target uint64) field {
	pages := target>>12 - place>>12
	return field{4, 3<<29 | 0x7ffff<<5, pages&3<<29 | pages>>2&0x7ffff<<5, fits(pages, 21)}
}

func lowField(target uint64, scale int) field {
	return field{4, 0xfff << 10, target & 0xfff >> scale << 10, target%(1<<scale) == 0}
}

func (r reference) evaluate(kind relocationKind) (field, error) {
	target := r.symbol + r.addend
	if scale, isLow := lowScales[kind]; isLow {
		return lowField(target, scale), nil
	}
	switch {
	case kind == elf.R_AARCH64_NONE:
		return field{isInReach: true}, nil
	case kind == elf.R_AARCH64_ABS64:
		return longField(target), nil
	case kind == elf.R_AARCH64_PREL64:
		return longField(target - r.place), nil
	case kind == elf.R_AARCH64_PREL32:
		return shortField(target - r.place), nil
	case kind == elf.R_AARCH64_CALL26, kind == elf.R_AARCH64_JUMP26:
		distance := r.callee + r.addend - r.place
		return field{4, 1<<26 - 1, distance >> 2, fits(distance, 28)}, nil
	case kind == elf.R_AARCH64_ADR_PREL_PG_HI21:
		return pageField(r.place, target), nil
	// These two add to the address in the slot, so an addend would need a slot of its own.
	case kind == elf.R_AARCH64_ADR_GOT_PAGE && r.addend == 0:
		return pageField(r.place, r.slot), nil
	case kind == elf.R_AARCH64_LD64_GOT_LO12_NC && r.addend == 0:
		return lowField(r.slot, 3), nil
	default:
		return field{}, unsupported(kind)
	}
}

// refreshInstructions takes new code from the data cache to the instruction caches, and makes each core that
// runs a thread of the process drop what it has fetched ahead.
func refreshInstructions(code []byte) {
	C.refresh_instructions(unsafe.Pointer(unsafe.SliceData(code)), C.size_t(len(code)))
}
