// Package simd is a whole-function vectorizer: it turns a function of one work-item into a function
// of a gang of them, one in each lane of a vector.
//
// Uniform values and branches stay as they are. A strided value is kept as its first lane. Divergent
// branches become masks, and lanes that are masked off never change memory, fault or divide.
package simd

import (
	"slices"
	"strings"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// Options is the plan that the emitter follows.
type Options struct {
	access.Gang
	// IsWorthSkipping says whether to branch around some harmless nodes when no lane wants them.
	IsWorthSkipping func(nodes []*flow.Node) bool
	// CanReadStart reports whether some bytes can be read at a pointer, if they can at an offset from it, which may be known to be forward.
	CanReadStart func(pointer llvm.Value, bytes int64, isForward bool) bool
	// Extent gives the start and the size of all local or all private memory, in the gang's function.
	Extent func(b llvm.Builder, object access.Object) (start, bytes llvm.Value)
}

// widener holds the state of one function's translation.
type widener struct {
	Options
	llvm.Builder
	values map[llvm.Value]wide
	// rowsOf has the registers of each tuple, in the order of memory.
	tuples access.Tuples
	rowsOf map[*access.Tuple][]llvm.Value
	// mask has the lanes that run the code being built.
	mask llvm.Value
}

// Widen adds the gang's version of a void function that the analysis describes, and leaves the
// original unchanged. A strided parameter is given by its first lane. One more parameter is the mask
// of the lanes that run, which must not be empty.
func Widen(options Options) (llvm.Value, error) {
	shapes := options.Shapes
	function := shapes.Graph.Nodes[0].Block.Function()
	if err := check(shapes); err != nil {
		return llvm.Value{}, err
	}
	w := &widener{
		Options: options,
		Builder: function.Type().Context().NewBuilder(),
		values:  map[llvm.Value]wide{},
		tuples:  options.FindTuples(),
		rowsOf:  map[*access.Tuple][]llvm.Value{},
	}
	defer w.Dispose()

	var types []llvm.Type
	for _, parameter := range function.Parameters() {
		types = append(types, parameter.Type())
	}
	widened := rewrite.NewHelper(function, function.Name()+".gang",
		llvm.FunctionType(w.Context.Void(), append(types, w.maskType())...))
	w.AtEnd(widened.AddBlock("variables"))
	for i, parameter := range function.Parameters() {
		w.values[parameter] = w.fromFirstLane(widened.Parameter(i), shapes.Of(parameter))
	}
	w.mask = widened.Parameter(len(types))
	linearize(w)
	return widened, nil
}

// check finds what the vectorizer cannot express.
func check(shapes *shape.Analysis) error {
	for _, node := range shapes.Graph.Nodes {
		for instruction := range node.Block.Instructions() {
			switch {
			case instruction.Opcode() == llvm.Alloca:
				return pass.Decline("private memory is not laid out for lanes:%s", instruction)
			case shape.IsGangOnce(instruction) && !shapes.AllUniform(instruction.Arguments()):
				return pass.Decline("work-items may pass different arguments to %s", instruction.CalleeName())
			}
		}
	}
	return nil
}

// body translates the instructions of a node, other than its phis and its terminator.
func (w *widener) body(node *flow.Node) {
	for instruction := node.Block.FirstAfterPhis(); instruction != node.Block.Terminator(); instruction = instruction.Next() {
		if !model.IsHint(instruction) {
			w.Locate(instruction)
			w.values[instruction] = w.instruction(instruction)
		}
	}
}

func (w *widener) instruction(instruction llvm.Value) wide {
	if classified, ok := w.Classify(instruction); ok {
		return w.transfer(classified)
	}
	if tuple := w.tuples[instruction]; tuple != nil && !tuple.IsLoaded {
		if instruction == tuple.Members[0] {
			w.operateOnRows(tuple)
		}
		return w.values[instruction]
	}
	form := w.Shapes.Of(instruction)
	if exchange, ok := shape.ExchangeOf(instruction); ok {
		return w.exchange(exchange, instruction, form)
	}
	switch name := instruction.CalleeName(); {
	case name == shape.GangSize:
		return wide{scalar: w.activeCount()}
	case strings.HasPrefix(name, shape.FirstLanePrefix):
		return wide{scalar: w.narrow(w.first(instruction.Operand(0)), instruction.Type())}
	case strings.HasPrefix(name, shape.KeepsStridePrefix):
		return wide{scalar: w.Freeze(w.holds(instruction.Operand(0)))}
	case form == shape.Uniform && w.Shapes.AllUniform(instruction.Operands()):
		return wide{scalar: w.once(instruction, w.scalar)}
	case form.Varying:
		return w.varying(instruction)
	case w.Shapes.IsLinear(instruction):
		return w.linear(instruction, form)
	case w.keepsLowBits(instruction, form):
		return w.withinPeriod(instruction, form)
	default:
		return w.tested(instruction, form)
	}
}

// once runs an instruction one time, on operands from a mapping.
func (w *widener) once(instruction llvm.Value, operand func(llvm.Value) llvm.Value) llvm.Value {
	clone := rewrite.CloneWith(w.Builder, instruction, operand)
	clone.DropAliasScopes() // which held within one work-item
	return clone
}

func (w *widener) varying(instruction llvm.Value) wide {
	if w.Unscalarised && slices.ContainsFunc(append(instruction.Operands(), instruction), w.StaysInOnePiece) {
		return wide{parts: w.repeated(instruction)}
	}
	switch instruction.Opcode() {
	case llvm.GetElementPtr:
		return w.address(instruction)
	case llvm.Call:
		return wide{parts: w.call(instruction)}
	case llvm.ExtractElement, llvm.InsertElement, llvm.ShuffleVector, llvm.ExtractValue, llvm.InsertValue:
		return wide{parts: w.rearrange(instruction)}
	default:
		return wide{parts: w.arithmetic(instruction)}
	}
}
