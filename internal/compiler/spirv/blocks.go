package spirv

import (
	"slices"
	"strings"
	"unicode"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/compiler/rewrite"
)

// In SPIR-V a child gets a copy of a whole block literal, whose layout only the producer knows. Clang's begins with
// 16 bytes that are no captures. So a block's kernel takes just the span of the literal that its function reads, and
// puts that in its place in a private literal, which the optimiser takes apart.

type enqueuedBlock struct {
	invoke           *function
	bytes, alignment int64
}

// blockUse is a call with an operand that still waits for a block's kernel.
type blockUse struct {
	block   enqueuedBlock
	call    llvm.Value
	operand int
}

const (
	// enqueuedKernelOperand is followed by the captures and their size.
	enqueuedKernelOperand = 6
	// literalAlignment suits any capture. Khronos's translator says 8 even where its code assumes more.
	literalAlignment = 128
	maxLiteralBytes  = 1 << 30
)

func (r *reader) blockPlaceholder() llvm.Value { return r.Context.Pointer(portable.Global).Zero() }

func (o *op) blockOperands() (k enqueuedBlock, literal llvm.Value) {
	k.invoke, literal = o.function(o.word()), o.pointer(portable.Generic)
	k.bytes, k.alignment = o.constant(o.word()), checkedAlignment(o.constant(o.word()))
	require(k.bytes >= 0 && k.bytes <= maxLiteralBytes, "a block cannot have %d bytes", k.bytes)
	parameters := k.invoke.t.members
	require(len(parameters) > 0 && parameters[0].kind == pointer && k.invoke.linkage != imported, "its block is not a function of this module that takes a pointer")
	for _, t := range parameters[1:] {
		require(t.ir == o.Context.Pointer(portable.Local), "a block cannot take %s", t)
	}
	o.spend(int64(len(parameters)))
	return k, literal
}

// span is some bytes of a literal. It is empty unless it begins before its end.
type span struct{ begin, end int64 }

func (r *reader) finishBlocks() error {
	if len(r.blockUses) == 0 {
		return nil
	}
	stays := func(variable llvm.Value) bool {
		return r.KeepsVariables && variable.AllocatedType().Kind() != llvm.PointerKind
	}
	for _, function := range slices.Collect(r.module.Functions()) { // unoptimised code keeps its parameters in memory
		if function.IsDeclaration() {
			continue
		}
		if err := rewrite.Promote(r.Builder, function, llvm.TargetMachine{}, stays); err != nil {
			return err
		}
	}
	kernels, spans := map[enqueuedBlock]llvm.Value{}, map[enqueuedBlock]span{}
	for _, use := range r.blockUses {
		k := use.block
		if kernels[k].IsNil() {
			spans[k] = r.readSpan(k)
			kernels[k] = r.addBlockKernel(k, spans[k])
		}
		r.Before(use.call)
		use.call.SetOperand(use.operand, r.inSpace(kernels[k], portable.Global))
		if read := spans[k]; use.operand == enqueuedKernelOperand {
			captures := use.call.Operand(use.operand + 1)
			use.call.SetOperand(use.operand+1, pick(read.end == 0, captures.Type().Zero(), r.Advance(captures, r.Int64(read.begin))))
			use.call.SetOperand(use.operand+2, r.Int32(read.end-read.begin))
		}
	}
	return r.module.RunPasses("globaldce", llvm.TargetMachine{}) // a literal without captures would count as a program's variable
}

// readSpan follows the pointer to a literal through constant steps and calls. Any other use may read all of it.
func (r *reader) readSpan(k enqueuedBlock) span {
	layout, read := r.module.Layout(), span{k.bytes, 0}
	offsets := map[llvm.Value]int64{}
	var pending []llvm.Value
	include := func(offset, bytes int64) { read = span{min(read.begin, offset), max(read.end, offset+bytes)} }
	follow := func(pointer llvm.Value, offset int64) {
		if known, isSeen := offsets[pointer]; !isSeen {
			offsets[pointer], pending = offset, append(pending, pointer)
		} else if known != offset {
			include(0, k.bytes)
		}
	}
	for follow(k.invoke.ir.Parameter(0), 0); len(pending) > 0; pending = pending[1:] {
		pointer, offset := pending[0], offsets[pending[0]]
		for _, user := range pointer.Users() {
			r.spend(1)
			if _, step, isConstant := rewrite.ConstantStep(layout, user); isConstant {
				follow(user, offset+step)
			} else if user.Opcode() == llvm.AddrSpaceCast {
				follow(user, offset)
			} else if bytes, isRead := bytesRead(layout, user, pointer); isRead {
				include(offset, bytes)
			} else if user.Opcode() == llvm.Call && !user.Callee().IsDeclaration() {
				for i, argument := range user.Arguments() {
					if copied := user.ParameterAttributes(i).Type("byval"); argument == pointer && !copied.IsNil() {
						include(offset, layout.Size(copied))
					} else if argument == pointer {
						follow(user.Callee().Parameter(i), offset)
					}
				}
			} else {
				include(0, k.bytes)
			}
		}
	}
	if read = (span{max(read.begin, 0), min(read.end, k.bytes)}); read.begin >= read.end {
		return span{}
	}
	return span{read.begin &^ (min(k.alignment, maxScalarBytes) - 1), read.end}
}

// maxScalarBytes keeps the scalars among the captures aligned.
const maxScalarBytes = 8

func bytesRead(layout llvm.Layout, user, pointer llvm.Value) (bytes int64, isRead bool) {
	switch {
	case user.Opcode() == llvm.Load:
		return layout.Size(user.Type()), true
	case user.Opcode() == llvm.Call && user.IntrinsicName() == "llvm.memcpy" && user.Operand(0) != pointer:
		return user.Operand(2).Int()
	default:
		return 0, false
	}
}

// addBlockKernel makes the form that portable.BlockKernel describes.
func (r *reader) addBlockKernel(k enqueuedBlock, read span) llvm.Value {
	var types []llvm.Type
	for _, t := range k.invoke.t.members[1:] {
		types = append(types, t.ir)
	}
	locals, bytes, alignment := len(types), read.end-read.begin, min(k.alignment, maxScalarBytes)
	if bytes > 0 {
		types = append(types, r.Context.Pointer(portable.Private))
	}
	// Clang names the function __OWNER_block_invoke_2_kernel, and Brood its block OWNER.block2.
	owner, number, _ := strings.Cut(strings.TrimLeft(portable.SourceName(k.invoke.ir), "_"), "_block_invoke")
	kernel := r.module.AddFunction("", llvm.FunctionType(r.Context.Void(), types...))
	kernel.SetName(plainName(owner) + ".block" + strings.TrimFunc(number, func(c rune) bool { return !unicode.IsDigit(c) }))
	kernel.SetLinkage(llvm.Internal)
	kernel.Attributes().Add("convergent", "nounwind")
	attribute.Write(kernel.Attributes(), portable.BlockKernel, bytes)

	r.AtEnd(kernel.AddBlock(""))
	literal := r.Variable(r.Context.Int(8).Array(int(max(k.bytes, 1))))
	if literal.SetAlignment(literalAlignment); bytes > 0 {
		kernel.ParameterAttributes(locals).SetInt("align", alignment)
		kernel.ParameterAttributes(locals).Add("readonly")
		r.Copy(r.Advance(literal, r.Int64(read.begin)), kernel.Parameter(locals), bytes, alignment)
	}
	r.callFunction(k.invoke.ir, append([]llvm.Value{r.inSpace(literal, k.invoke.t.members[0].ir.AddressSpace())}, kernel.Parameters()[:locals]...))
	r.ReturnVoid()
	return kernel
}
