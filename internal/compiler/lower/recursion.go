package lower

import (
	"errors"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/compiler/rewrite"
)

// Past these, a recursion counts as one that constants do not end.
const (
	maxUnfoldDepth = 256
	// maxUnfoldedSize limits the instructions of one recursive call, once all is inlined.
	maxUnfoldedSize = 1 << 17
	// maxUnfoldWork limits the instructions that are simplified in all, and with that the time.
	maxUnfoldWork = 1 << 21
)

// maxHelperSize limits the instructions of a function that is tried with only some of its arguments constant.
const maxHelperSize = 128

// UnfoldRecursion removes the recursion that constant arguments end. From the kernels down, a call
// that can lead to a cycle goes to a copy of its callee with the constants folded in. Where that
// does not end, the call is left as it is, for portable.Check to report.
func UnfoldRecursion(module llvm.Module) error {
	u := unfolder{
		b: module.Context().NewBuilder(), originals: map[llvm.Value]*original{}, sizes: map[llvm.Value]int{},
	}
	defer u.b.Dispose()
	for _, function := range slices.Collect(module.Functions()) {
		if portable.IsKernel(function) || portable.IsBlockKernel(function) {
			u.originalOf(function)
			u.unfold(function)
		}
	}
	return errors.Join(u.err, module.RunPasses("globaldce", llvm.TargetMachine{}))
}

type unfolder struct {
	b llvm.Builder
	// originals is by function, copies included.
	originals map[llvm.Value]*original
	// sizes counts the instructions of each unfolded function with those of its callees. It is 0
	// while the function is being unfolded.
	sizes       map[llvm.Value]int
	depth, work int
	err         error
}

// original is a function of the program.
type original struct {
	function     llvm.Value
	reachesCycle bool
	// active counts its versions that are being unfolded.
	active  int
	endless bool
	copies  []specialisation
}

type specialisation struct {
	// constants is null for each argument that is not constant.
	constants []llvm.Value
	function  llvm.Value
}

// callsIn lists a function's calls of functions that the program defines.
func callsIn(function llvm.Value) (calls []llvm.Value) {
	for call := range function.Instructions() {
		if call.Opcode() != llvm.Call {
			continue
		}
		if callee := call.Callee(); callee.IsFunction() && !callee.IsDeclaration() && callee.ContentType() == call.CalledSignature() {
			calls = append(calls, call)
		}
	}
	return calls
}

func (u *unfolder) originalOf(function llvm.Value) *original {
	if u.originals[function] == nil {
		found := &original{function: function, reachesCycle: true} // if it is met again meanwhile
		u.originals[function] = found
		reachesCycle := false
		for _, call := range callsIn(function) {
			reachesCycle = u.originalOf(call.Callee()).reachesCycle || reachesCycle
		}
		found.reachesCycle = reachesCycle
	}
	return u.originals[function]
}

// unfold simplifies a function and redirects its calls, once.
func (u *unfolder) unfold(function llvm.Value) {
	source := u.originals[function]
	if size, seen := u.sizes[function]; seen {
		source.endless = source.endless || size == 0
		return
	}
	u.sizes[function] = 0
	if function != source.function || source.reachesCycle {
		source.active++
		u.depth++
		for folded := true; folded; folded = u.redirectCalls(function) {
			u.simplify(function)
		}
		u.depth--
		source.active--
	}
	size := rewrite.Size(function)
	for _, call := range callsIn(function) {
		u.unfold(call.Callee())
		size = min(size+u.sizes[call.Callee()], maxUnfoldedSize+1)
	}
	u.sizes[function] = size
}

func (u *unfolder) simplify(function llvm.Value) {
	u.work += rewrite.Size(function)
	attributes := function.Attributes()
	attributes.Remove("optnone")
	attributes.Add(llvm.NullIsValid) // see KeepNullAccesses
	passes := "sroa,sccp,simplifycfg"
	if function != u.originals[function].function {
		// This folds vectors. In a kernel it would also trust the alignment of the parameters.
		passes = "sroa,instsimplify,sccp,instsimplify,simplifycfg"
	}
	if err := function.RunPasses(passes, llvm.TargetMachine{}); err != nil {
		u.err = err
	}
	attributes.Remove(llvm.NullIsValid)
}

// redirectCalls reports whether it has replaced a call by its result. It then stops before the next
// recursive call, which that constant may end once the function is simplified.
func (u *unfolder) redirectCalls(function llvm.Value) (folded bool) {
	for _, call := range callsIn(function) {
		reachesCycle := u.originals[call.Callee()].reachesCycle
		if folded && reachesCycle {
			break
		}
		callee := u.specialise(call)
		if callee.IsNil() {
			continue
		}
		if result := constantResult(callee); !result.IsNil() {
			call.Replace(result)
			folded = true
		} else if reachesCycle {
			call.SetOperand(call.OperandCount()-1, callee)
			call.UseCConvention()
		}
	}
	return folded
}

// specialise returns the unfolded copy of a callee for a call's constants, or null.
func (u *unfolder) specialise(call llvm.Value) llvm.Value {
	source, constants, count := u.originals[call.Callee()], call.Arguments(), 0
	for i, argument := range constants {
		if argument.IsConstant() && !argument.IsUndefined() {
			count++
		} else {
			constants[i] = llvm.Value{}
		}
	}
	// Some constants may decide a small function's result, as in needs_reduction(x, slack).
	isHelper := count > 0 && call.HasUsers() && rewrite.Size(source.function) <= maxHelperSize
	if source.reachesCycle && count == 0 || !source.reachesCycle && count < len(constants) && !isHelper {
		return llvm.Value{}
	}
	index := slices.IndexFunc(source.copies, func(s specialisation) bool { return slices.Equal(s.constants, constants) })
	if index < 0 {
		if source.endless = source.endless || u.depth > maxUnfoldDepth || u.work > maxUnfoldWork; source.endless {
			return llvm.Value{}
		}
		index = len(source.copies)
		source.copies = append(source.copies, specialisation{constants, u.copyWith(source, constants)})
	}
	copied := source.copies[index].function
	u.unfold(copied)
	if source.active > 0 && u.sizes[copied] > maxUnfoldedSize {
		source.endless = true
		return llvm.Value{}
	}
	return copied
}

// copyWith keeps the signature, so that a call needs only another callee.
func (u *unfolder) copyWith(source *original, constants []llvm.Value) llvm.Value {
	from := source.function
	function := from.Module().AddFunction(from.Name()+".unfolded", from.ContentType())
	function.SetLinkage(llvm.Internal)
	function.Attributes().Copy(from.Attributes())
	values := map[llvm.Value]llvm.Value{}
	for i, parameter := range from.Parameters() {
		function.ParameterAttributes(i).Copy(from.ParameterAttributes(i))
		values[parameter] = function.Parameter(i)
		if !constants[i].IsNil() && !from.ParameterAttributes(i).Has("byval") {
			values[parameter] = constants[i]
		}
	}
	u.b.AtEnd(function.AddBlock(""))
	rewrite.CloneFrom(u.b, from.Entry(), values)
	u.originals[function] = source
	return function
}

// constantResult is null unless a function does nothing but return a constant.
func constantResult(function llvm.Value) llvm.Value {
	first := function.Entry().First()
	if first.Opcode() == llvm.Ret && first.OperandCount() == 1 && first.Operand(0).IsConstant() {
		return first.Operand(0)
	}
	return llvm.Value{}
}
