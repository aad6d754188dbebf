package llvm

// #include <llvm-c/Core.h>
import "C"

// The orderings between NotAtomic and SequentiallyConsistent.
const (
	Relaxed        Ordering = C.LLVMAtomicOrderingMonotonic
	Acquire        Ordering = C.LLVMAtomicOrderingAcquire
	Release        Ordering = C.LLVMAtomicOrderingRelease
	AcquireRelease Ordering = C.LLVMAtomicOrderingAcquireRelease
)

// IsAtomic reports whether an instruction is an atomic access or a fence.
func (v Value) IsAtomic() bool { return C.LLVMIsAtomic(v.ref) != 0 }

// SetOrdering changes the memory order of an access.
func (v Value) SetOrdering(order Ordering) { C.LLVMSetOrdering(v.ref, C.LLVMAtomicOrdering(order)) }

func (c Context) scope(name string) C.uint {
	text, length := view(name)
	return C.LLVMGetSyncScopeID(c.ref, text, length)
}

// SetScope names the threads with which an atomic instruction synchronises.
func (v Value) SetScope(name string) {
	C.LLVMSetAtomicSyncScopeID(v.ref, v.Type().Context().scope(name))
}

// Fence orders accesses as the threads of a scope see them.
func (b Builder) Fence(order Ordering, scope string) {
	C.LLVMBuildFenceSyncScope(b.ref, C.LLVMAtomicOrdering(order), b.Context.scope(scope), unnamed)
}

// MakePTXEntry makes a function one that the CUDA driver can launch.
func (v Value) MakePTXEntry() { C.LLVMSetFunctionCallConv(v.ref, C.LLVMPTXKernelCallConv) }
