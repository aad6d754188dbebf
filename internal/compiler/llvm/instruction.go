package llvm

// #include <llvm-c/Core.h>
import "C"

import (
	"strings"
	"unsafe"

	"brood/internal/compiler/llvm/extract"
)

// Opcode is the operation of an instruction.
type Opcode int

// The opcodes. NotInstruction is that of any other value.
const (
	NotInstruction Opcode = 0
	Ret            Opcode = C.LLVMRet
	Br             Opcode = C.LLVMBr
	Switch         Opcode = C.LLVMSwitch
	Unreachable    Opcode = C.LLVMUnreachable
	FNeg           Opcode = C.LLVMFNeg
	Add            Opcode = C.LLVMAdd
	FAdd           Opcode = C.LLVMFAdd
	Sub            Opcode = C.LLVMSub
	FSub           Opcode = C.LLVMFSub
	Mul            Opcode = C.LLVMMul
	FMul           Opcode = C.LLVMFMul
	UDiv           Opcode = C.LLVMUDiv
	SDiv           Opcode = C.LLVMSDiv
	FDiv           Opcode = C.LLVMFDiv
	URem           Opcode = C.LLVMURem
	SRem           Opcode = C.LLVMSRem
	FRem           Opcode = C.LLVMFRem
	Shl            Opcode = C.LLVMShl
	LShr           Opcode = C.LLVMLShr
	AShr           Opcode = C.LLVMAShr
	And            Opcode = C.LLVMAnd
	Or             Opcode = C.LLVMOr
	Xor            Opcode = C.LLVMXor
	Alloca         Opcode = C.LLVMAlloca
	Load           Opcode = C.LLVMLoad
	Store          Opcode = C.LLVMStore
	GetElementPtr  Opcode = C.LLVMGetElementPtr
	Trunc          Opcode = C.LLVMTrunc
	ZExt           Opcode = C.LLVMZExt
	SExt           Opcode = C.LLVMSExt
	FPToUI         Opcode = C.LLVMFPToUI
	FPToSI         Opcode = C.LLVMFPToSI
	UIToFP         Opcode = C.LLVMUIToFP
	SIToFP         Opcode = C.LLVMSIToFP
	FPTrunc        Opcode = C.LLVMFPTrunc
	FPExt          Opcode = C.LLVMFPExt
	PtrToInt       Opcode = C.LLVMPtrToInt
	IntToPtr       Opcode = C.LLVMIntToPtr
	BitCast        Opcode = C.LLVMBitCast
	AddrSpaceCast  Opcode = C.LLVMAddrSpaceCast
	ICmp           Opcode = C.LLVMICmp
	FCmp           Opcode = C.LLVMFCmp
	Call           Opcode = C.LLVMCall
	CallBr         Opcode = C.LLVMCallBr
	Select         Opcode = C.LLVMSelect
	ExtractElement Opcode = C.LLVMExtractElement
	InsertElement  Opcode = C.LLVMInsertElement
	ShuffleVector  Opcode = C.LLVMShuffleVector
	ExtractValue   Opcode = C.LLVMExtractValue
	InsertValue    Opcode = C.LLVMInsertValue
	Freeze         Opcode = C.LLVMFreeze
	Fence          Opcode = C.LLVMFence
	AtomicCmpXchg  Opcode = C.LLVMAtomicCmpXchg
	AtomicRMW      Opcode = C.LLVMAtomicRMW
	Phi            Opcode = C.LLVMPHI
)

// IsBinary reports whether o is arithmetic or logic on two operands.
func (o Opcode) IsBinary() bool { return o >= Add && o <= Xor }

// IsCast reports whether o converts one operand.
func (o Opcode) IsCast() bool { return o >= Trunc && o <= BitCast || o == AddrSpaceCast }

// IsIntegerDivision reports whether o traps on a zero divisor.
func (o Opcode) IsIntegerDivision() bool { return o == UDiv || o == SDiv || o == URem || o == SRem }

// Predicate is the relation that a comparison tests.
type Predicate int

// The integer predicates.
const (
	EQ  Predicate = C.LLVMIntEQ
	NE  Predicate = C.LLVMIntNE
	UGT Predicate = C.LLVMIntUGT
	UGE Predicate = C.LLVMIntUGE
	ULT Predicate = C.LLVMIntULT
	ULE Predicate = C.LLVMIntULE
	SGT Predicate = C.LLVMIntSGT
	SGE Predicate = C.LLVMIntSGE
	SLT Predicate = C.LLVMIntSLT
	SLE Predicate = C.LLVMIntSLE
)

// IsSigned reports whether a predicate orders integers with their signs.
func (p Predicate) IsSigned() bool { return p == SGT || p == SGE || p == SLT || p == SLE }

// The predicates of reals that are false for a NaN.
const (
	OGT Predicate = C.LLVMRealOGT
	OLT Predicate = C.LLVMRealOLT
)

// Opcode returns the operation of an instruction.
func (v Value) Opcode() Opcode { return Opcode(C.LLVMGetInstructionOpcode(v.ref)) }

// ConstantOpcode returns the operation of a constant expression.
func (v Value) ConstantOpcode() Opcode { return Opcode(C.LLVMGetConstOpcode(v.ref)) }

// Block returns the owner of an instruction.
func (v Value) Block() Block { return Block{C.LLVMGetInstructionParent(v.ref)} }

// Next returns the following instruction of the block, or null.
func (v Value) Next() Value { return Value{C.LLVMGetNextInstruction(v.ref)} }

// Clone copies an instruction. The copy belongs to no block until a Builder inserts it.
func (v Value) Clone() Value { return Value{C.LLVMInstructionClone(v.ref)} }

// Detach takes an instruction out of its block.
func (v Value) Detach() Value {
	C.LLVMInstructionRemoveFromParent(v.ref)
	return v
}

// Condition returns what a conditional branch tests, or null for any other terminator.
func (v Value) Condition() Value {
	if v.Opcode() != Br || C.LLVMIsConditional(v.ref) == 0 {
		return Value{}
	}
	return Value{C.LLVMGetCondition(v.ref)}
}

// CaseValue returns the constant for which a switch takes one of its successors, of which the first is its default.
func (v Value) CaseValue(successor int) Value {
	return Value{C.LLVMGetSwitchCaseValue(v.ref, C.uint(successor))}
}

// IncomingBlock returns the block from which a phi takes its operand of the same index.
func (v Value) IncomingBlock(index int) Block {
	return Block{C.LLVMGetIncomingBlock(v.ref, C.uint(index))}
}

// Incoming returns what a phi takes from a predecessor.
func (v Value) Incoming(from Block) Value {
	for i := range v.OperandCount() {
		if v.IncomingBlock(i) == from {
			return v.Operand(i)
		}
	}
	return Value{}
}

// AddIncoming gives a phi a value for one more predecessor.
func (v Value) AddIncoming(value Value, from Block) {
	C.LLVMAddIncoming(v.ref, &value.ref, &from.ref, 1)
}

// Callee returns what a call calls.
func (v Value) Callee() Value { return Value{C.LLVMGetCalledValue(v.ref)} }

// CalleeName names what v calls. It is empty if v is no call.
func (v Value) CalleeName() string {
	if v.Opcode() != Call {
		return ""
	}
	return v.Callee().Name()
}

// IntrinsicName names the intrinsic that v calls, without its overloaded types, or is empty.
func (v Value) IntrinsicName() string {
	name := v.CalleeName()
	if !strings.HasPrefix(name, "llvm.") {
		return ""
	}
	id := C.LLVMGetIntrinsicID(v.Callee().ref)
	for {
		shorter := name[:strings.LastIndexByte(name, '.')]
		if shorter == "llvm" || C.LLVMLookupIntrinsicID(view(shorter)) != id {
			return name
		}
		name = shorter
	}
}

// Arguments returns the arguments of a call.
func (v Value) Arguments() []Value { return v.Operands()[:C.LLVMGetNumArgOperands(v.ref)] }

// AllocatedType is what an alloca holds.
func (v Value) AllocatedType() Type { return Type{C.LLVMGetAllocatedType(v.ref)} }

// SourceType is the type through which a getelementptr indexes.
func (v Value) SourceType() Type { return Type{C.LLVMGetGEPSourceElementType(v.ref)} }

// Indices returns the path of an extractvalue or insertvalue.
func (v Value) Indices() []int {
	var indices []int
	for _, index := range unsafe.Slice(C.LLVMGetIndices(v.ref), C.LLVMGetNumIndices(v.ref)) {
		indices = append(indices, int(index))
	}
	return indices
}

// ShuffleMask returns the selection of a shufflevector. Poison is negative.
func (v Value) ShuffleMask() []int {
	mask := make([]int, C.LLVMGetNumMaskElements(v.ref))
	for i := range mask {
		mask[i] = int(C.LLVMGetMaskValue(v.ref, C.uint(i)))
	}
	return mask
}

// Predicate returns the relation of an icmp or fcmp.
func (v Value) Predicate() Predicate {
	if v.Opcode() == FCmp {
		return Predicate(C.LLVMGetFCmpPredicate(v.ref))
	}
	return Predicate(C.LLVMGetICmpPredicate(v.ref))
}

// HasNoSignedWrap reports the nsw flag of an add, sub, mul, shl or trunc.
func (v Value) HasNoSignedWrap() bool { return C.LLVMGetNSW(v.ref) != 0 }

// SetNoSignedWrap sets that flag, unless the operation was folded to a constant.
func (v Value) SetNoSignedWrap() Value {
	if v.IsInstruction() {
		C.LLVMSetNSW(v.ref, 1)
	}
	return v
}

// IsDisjoint reports whether an or is known to be an addition.
func (v Value) IsDisjoint() bool { return C.LLVMGetIsDisjoint(v.ref) != 0 }

// IsNonNegative reports whether a zext is known to be a sext as well.
func (v Value) IsNonNegative() bool { return C.LLVMGetNNeg(v.ref) != 0 }

// CopyFastMath gives v the fast-math flags of another instruction, where both can have them.
func (v Value) CopyFastMath(from Value) {
	if v.IsInstruction() && C.LLVMCanValueUseFastMathFlags(v.ref) != 0 && C.LLVMCanValueUseFastMathFlags(from.ref) != 0 {
		C.LLVMSetFastMathFlags(v.ref, C.LLVMGetFastMathFlags(from.ref))
	}
}

// MayApproximate reports the afn flag.
func (v Value) MayApproximate() bool {
	return C.LLVMCanValueUseFastMathFlags(v.ref) != 0 && C.LLVMGetFastMathFlags(v.ref)&C.LLVMFastMathApproxFunc != 0
}

// AllowContraction lets a product or sum become part of a fused multiply-add.
func (v Value) AllowContraction() {
	C.LLVMSetFastMathFlags(v.ref, C.LLVMGetFastMathFlags(v.ref)|C.LLVMFastMathAllowContract)
}

// FastMath is a set of the liberties that may be taken with an instruction.
type FastMath uint

// Some of the liberties.
const (
	Contraction FastMath = C.LLVMFastMathAllowContract
	Reciprocal  FastMath = C.LLVMFastMathAllowReciprocal
)

// FastMath is empty for any value that is no floating-point instruction.
func (v Value) FastMath() FastMath {
	if !v.IsInstruction() || C.LLVMCanValueUseFastMathFlags(v.ref) == 0 {
		return 0
	}
	return FastMath(C.LLVMGetFastMathFlags(v.ref))
}

// ClearFastMath takes all flags from a floating-point instruction.
func (v Value) ClearFastMath() { extract.ClearFastMath(unsafe.Pointer(v.ref)) }

// IsSameOperation reports whether two instructions of arithmetic differ only in their operands, and in their promises not to wrap.
func (v Value) IsSameOperation(other Value) bool {
	opcode := v.Opcode()
	return opcode == other.Opcode() && v.Type() == other.Type() && v.Operand(0).Type() == other.Operand(0).Type() &&
		(opcode != ICmp && opcode != FCmp || v.Predicate() == other.Predicate()) && (opcode != Call || v.Callee() == other.Callee()) &&
		(opcode != ZExt && opcode != UIToFP || v.IsNonNegative() == other.IsNonNegative()) &&
		v.FastMath() == other.FastMath()
}

// IsVolatile reports whether a memory access is volatile.
func (v Value) IsVolatile() bool { return C.LLVMGetVolatile(v.ref) != 0 }

// SetVolatile makes a load or store volatile.
func (v Value) SetVolatile() { C.LLVMSetVolatile(v.ref, 1) }

// CalledSignature is the signature that a call assumes, which need not be its callee's.
func (v Value) CalledSignature() Type { return Type{C.LLVMGetCalledFunctionType(v.ref)} }
