// Package check puts checks into the kernels of a CPU's module, before the work-group compiler vectorizes them.
//
// It works on the program's own code, in which all functions have been inlined but for the built-ins that touch
// none of its memory or that are checked as a whole. Each pointer gets an origin, and each access a guard. With
// checking.Full, each value also gets a shadow with its unwritten bits, and the runtime is told of accesses and of
// what orders them. The runtime's side is internal/device/cpu/native/check.h.
package check

import (
	"encoding/json"
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/portable"
	"brood/internal/contract/abi"
	"brood/internal/contract/checking"
)

// Instrument checks the marked kernels of a module that Expose has prepared.
func Instrument(module llvm.Module, level checking.Level) error {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	table := &table{Table: checking.Table{Sites: []checking.Site{{}}, Objects: []checking.Object{{}}}, indexes: map[llvm.Value]int{}}
	for _, kernel := range lower.MarkedKernels(module) {
		c := &checker{
			Builder: b, table: table, module: module, layout: module.Layout(), kernel: kernel, isFull: level == checking.Full,
			word: b.Context.Int(64), origins: map[llvm.Value]origin{}, roots: map[llvm.Value][]llvm.Value{}, loads: map[llvm.Value]*access{},
		}
		c.instrument()
	}
	forgetMarkers(module)
	text, err := json.Marshal(table.Table)
	value := b.Context.ConstString(string(text))
	symbol := module.AddGlobal(checking.TableSymbol, value.Type())
	symbol.SetInitializer(value)
	symbol.SetReadOnly(true)
	return err
}

// checker instruments one kernel or block. It adds only straight code, and notes which stretches are conditional.
// So no value that it knows of is replaced before the last step.
type checker struct {
	llvm.Builder
	*table
	module llvm.Module
	layout llvm.Layout
	kernel llvm.Value
	word   llvm.Type
	isFull bool
	// state is the group's struct brood_checked_group, and unwrittenOrigin its field. They are read once, since LLVM
	// would join reads on both sides of a branch in a value that is not seen to be uniform.
	state, unwrittenOrigin llvm.Value
	// start is an instruction before all of the program's.
	start         llvm.Value
	argumentBytes int64

	accesses []*access
	// loads has the accesses by the values that stand for their results.
	loads     map[llvm.Value]*access
	stretches []*stretch
	origins   map[llvm.Value]origin
	roots     map[llvm.Value][]llvm.Value
	// inputs has the buffers that the code only reads. They are watched only if it writes them under another name.
	inputs map[llvm.Value]bool
	shadows
}

func (c *checker) instrument() {
	c.extendArguments()
	c.ignoreRequestsToUnroll()
	c.inputs = map[llvm.Value]bool{}
	for _, parameter := range c.kernel.Parameters() {
		c.inputs[parameter] = isPointer(parameter) && !c.isLocal(parameter) && portable.IsOnlyRead(parameter)
	}
	first := c.kernel.Entry().First()
	for first.Opcode() == llvm.Alloca {
		first = first.Next()
	}
	c.Before(first)
	c.state = c.query(attribute.CheckerQuery, c.Context.Pointer(0))
	c.unwrittenOrigin = c.Load(c.state.Type(), c.state)
	c.start = c.Freeze(c.Int64(0))

	c.narrowVectorAccesses()
	for _, call := range slices.Collect(c.kernel.Instructions()) {
		c.copyPacket(call)
	}
	instructions := slices.DeleteFunc(slices.Collect(c.kernel.Instructions()), func(instruction llvm.Value) bool { return instruction == c.unwrittenOrigin })
	for _, instruction := range instructions {
		c.enclose(instruction)
	}
	if c.isFull {
		c.findSafeReads(instructions)
		c.chooseTwins()
		c.findSuspects(instructions)
	}
	for _, a := range c.accesses {
		c.guard(a)
		if c.isFull {
			c.watch(a)
			c.followUnwritten(a)
		}
	}
	for _, instruction := range instructions {
		c.checkImage(instruction)
		c.guardOperands(instruction)
		if c.isFull {
			c.checkUse(instruction)
		}
	}
	for _, instruction := range instructions { // these may replace a call
		if c.isFull {
			c.noteOrder(instruction)
		}
		c.replaceEnqueue(instruction)
	}
	c.branchAroundStretches()
}

// extendArguments makes the room that abi/check.h describes.
func (c *checker) extendArguments() {
	attributes := c.kernel.Attributes()
	c.argumentBytes = portable.AlignUp(attribute.Read(attributes, attribute.ArgumentBytes), 8) + 8 + abi.SizeofObject*int64(len(c.kernel.Parameters()))
	attribute.Write(attributes, attribute.ArgumentBytes, c.argumentBytes)
	attribute.Write(attributes, attribute.ArgumentAlignment, max(attribute.Read(attributes, attribute.ArgumentAlignment), 8))
	attributes.SetText(attribute.Checked, "")
}

// ignoreRequestsToUnroll leaves that to LLVM's limit on size. Each copy of an access brings the branches of its checks, and
// some hundreds of those take minutes to compile.
func (c *checker) ignoreRequestsToUnroll() {
	for block := range c.kernel.Blocks() {
		if latch := block.Terminator(); latch.RequestedUnrolling() > 1 {
			latch.DropMetadata("llvm.loop")
		}
	}
}

// after puts the builder where something can be computed from a value.
func (c *checker) after(value llvm.Value) {
	if !value.IsInstruction() || value.Opcode() == llvm.Alloca {
		c.Before(c.start)
	} else {
		c.After(value)
	}
}

func (c *checker) isBlock() bool {
	return attribute.Has(c.kernel.Attributes(), attribute.CaptureOffset)
}

func (c *checker) bitsOf(pointer llvm.Value) llvm.Value {
	return c.Cast(llvm.PtrToInt, pointer, c.word)
}

func (c *checker) isNonzero(value llvm.Value) llvm.Value {
	return c.ICmp(llvm.NE, value, value.Type().Zero())
}

func isConstant(value llvm.Value, wanted int64) bool {
	number, ok := value.Int()
	return ok && number == wanted
}
