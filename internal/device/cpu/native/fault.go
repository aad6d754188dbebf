package native

// #include "runtime.h"
import "C"

// FaultKind is what the processor refused a kernel.
type FaultKind int

// The kinds of fault.
const (
	BadRead  FaultKind = C.BROOD_BAD_READ
	BadWrite FaultKind = C.BROOD_BAD_WRITE
	// BadAddress is one that cannot exist, or a misaligned one. The processor does not say which it was.
	BadAddress    FaultKind = C.BROOD_BAD_ADDRESS
	StackOverflow FaultKind = C.BROOD_STACK_OVERFLOW
	Trap          FaultKind = C.BROOD_TRAP
)

// Fault is where and how a kernel went wrong.
type Fault struct {
	Kind FaultKind
	// Address is that of a BadRead or a BadWrite.
	Address uint64
	// Instruction lies in the instruction at fault. If that is in a function which the kernel has
	// called, Caller may lie in the call.
	Instruction, Caller uint64
	// Frame and FrameEnd bound the allocation that has the group's local and private memory.
	Frame, FrameEnd uint64
}

func faultOf(f *C.struct_brood_fault) Fault {
	return Fault{FaultKind(f.kind), uint64(f.address), uint64(f.instruction), uint64(f.caller), uint64(f.frame), uint64(f.frame_end)}
}
