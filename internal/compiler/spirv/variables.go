package spirv

import (
	"fmt"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/spv"
)

// builtInQueries has the function of OpenCL C for each built-in variable. One with three components takes a dimension.
var builtInQueries = map[string]struct {
	name             string
	bits, components int
}{
	"WorkDim": {"get_work_dim", 32, 0}, "GlobalLinearId": {"get_global_linear_id", 64, 0}, "LocalInvocationIndex": {"get_local_linear_id", 64, 0},
	"GlobalSize": {"get_global_size", 64, 3}, "GlobalInvocationId": {"get_global_id", 64, 3}, "GlobalOffset": {"get_global_offset", 64, 3},
	"WorkgroupSize": {"get_local_size", 64, 3}, "EnqueuedWorkgroupSize": {"get_enqueued_local_size", 64, 3}, "LocalInvocationId": {"get_local_id", 64, 3},
	"NumWorkgroups": {"get_num_groups", 64, 3}, "WorkgroupId": {"get_group_id", 64, 3},
	"SubgroupSize": {"get_sub_group_size", 32, 0}, "SubgroupMaxSize": {"get_max_sub_group_size", 32, 0}, "SubgroupId": {"get_sub_group_id", 32, 0},
	"NumSubgroups": {"get_num_sub_groups", 32, 0}, "NumEnqueuedSubgroups": {"get_enqueued_num_sub_groups", 32, 0},
	"SubgroupLocalInvocationId": {"get_sub_group_local_id", 32, 0},
	"SubgroupEqMask":            {"get_sub_group_eq_mask", 32, 4}, "SubgroupGeMask": {"get_sub_group_ge_mask", 32, 4}, "SubgroupGtMask": {"get_sub_group_gt_mask", 32, 4},
	"SubgroupLeMask": {"get_sub_group_le_mask", 32, 4}, "SubgroupLtMask": {"get_sub_group_lt_mask", 32, 4},
}

// copyBuiltIn makes a private variable of a built-in one, so that any way of reading it works. The optimiser leaves only the queries that are used.
func (o *op) copyBuiltIn() llvm.Value {
	number, _ := o.decorations[o.Result].number("BuiltIn")
	name, t := spv.BuiltIn.Name(number), o.out.t.target()
	query, isKnown := builtInQueries[name]
	require(isKnown, "OpenCL has no built-in variable %s", name)
	require(t.scalar().kind == integer && t.ir.Len() == query.components, "%s cannot have the type %s", name, t)
	answer := o.Context.Int(query.bits)
	var content llvm.Value
	if query.components == 3 {
		content = o.mapComponents(answer.Vector(3), func(i int) llvm.Value { return o.call(query.name, answer, unsigned(o.Int32(int64(i)))) })
	} else {
		content = o.call(query.name, t.ir.WithScalar(answer))
	}
	return o.inSpace(o.VariableOf(o.Resize(content, t.ir, false)), o.out.t.ir.AddressSpace())
}

// The linkage types.
const (
	exported = iota
	imported
	linkOnce
	unlinked
)

// linkage returns the symbol of a function or a variable. That of one which other modules cannot see ends in
// its id, so that it is no other's.
func (r *reader) linkage(id spv.ID) (symbol string, linkage uint32) {
	operands, isLinked := r.decorations[id]["LinkageAttributes"]
	if !isLinked {
		return fmt.Sprint(plainName(r.names[id]), ".", id), unlinked
	}
	o := op{reader: r, Instruction: spv.Instruction{Operands: operands}}
	symbol, linkage = o.text(), o.word()
	r.spend(int64(len(symbol)))
	require(linkage < unlinked, "it has the unknown linkage type %d", linkage)
	checkSymbol(symbol)
	return symbol, linkage
}

// plainName makes an identifier of any text.
func plainName(text string) string {
	name := strings.Map(func(c rune) rune {
		if c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
			return c
		}
		return '_'
	}, text)
	if name == "" || name == "llvm" || name[0] <= '9' {
		name = "spirv" + name
	}
	return name
}

func checkSymbol(symbol string) {
	require(symbol != "" && len(symbol) <= maxNameBytes && !strings.HasPrefix(symbol, "llvm."), "%.100q cannot be a symbol", symbol)
}

var linkages = [...]llvm.Linkage{exported: llvm.External, imported: llvm.External, linkOnce: llvm.WeakODR, unlinked: llvm.Internal}

func (o *op) declareVariable() {
	t := o.out.t.target()
	space := o.space()
	require(space == o.out.t.ir.AddressSpace() && space != portable.Generic, "it has the wrong storage class")
	o.out.isVolatile = o.is("Volatile")
	if !o.is("BuiltIn") {
		home := space
		if space == portable.Private { // as LLVM's tables for switches are
			require(o.is("Constant"), "a private variable must be in a function")
			home = portable.Constant
		}
		symbol, linkage := o.linkage(o.Result)
		variable := o.module.AddGlobalIn(home, symbol, t.ir)
		require(variable.Name() == symbol, "the symbol %q is defined twice", symbol)
		variable.SetLinkage(linkages[linkage])
		variable.SetAlignment(max(o.alignment(o.Result), o.module.Layout().Alignment(t.ir)))
		variable.SetReadOnly(home == portable.Constant || home == portable.Global && o.is("Constant"))
		o.out.ir = o.inSpace(variable, space)
	}
	o.globals[o.Result] = o.out
}

func (o *op) initializeVariable() {
	if o.is("BuiltIn") {
		return
	}
	variable, t := o.globals[o.Result].ir, o.out.t.target()
	if !variable.IsGlobalVariable() {
		variable = variable.Operand(0)
	}
	_, linkage := o.linkage(o.Result)
	switch space := o.space(); {
	case linkage == imported:
		require(!o.hasMore(), "an imported variable cannot have an initializer")
	case space == portable.Local:
		require(!o.hasMore() || o.valueOf(o.word()).ir.IsUndefined(), "a local variable cannot have an initializer")
		variable.SetInitializer(t.ir.Undefined())
	case o.hasMore():
		first := o.valueOf(o.word())
		require(first.t.ir == t.ir && first.ir.IsConstant(), "its initializer is not a constant %s", t)
		variable.SetInitializer(first.ir)
	default:
		variable.SetInitializer(t.ir.Zero())
	}
}

func privateVariable(o *op) llvm.Value {
	t := o.out.t.target()
	require(o.space() == portable.Private, "a function's variable must have the storage class Function")
	variable := o.Variable(t.ir)
	variable.SetAlignment(max(o.alignment(o.Result), o.module.Layout().Alignment(t.ir)))
	if name := o.names[o.Result]; o.KeepsVariables && name != "" {
		o.spend(int64(len(name)))
		name, _, _ = strings.Cut(name, ".")     // what follows is the producer's
		variable.SetName(plainName(name) + ".") // and so will be the number that LLVM adds to a name that is taken
	}
	if o.out.isVolatile = o.is("Volatile"); o.hasMore() {
		o.Store(o.toMemory(o.like(t)), variable)
	}
	return variable
}
