package spirv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/spv"
)

type entryPoint struct {
	spv.Instruction
	function spv.ID
	name     string
}

// addKernel puts a kernel around an entry point's function, as Clang does around a kernel's body.
func (r *reader) addKernel(entry entryPoint) {
	r.current = entry.Instruction
	f := r.function(entry.function)
	if len(f.t.members) > 0 && f.t.members[0].ir == r.Context.Pointer(portable.Generic) {
		return // a block, which only the device can launch
	}
	checkSymbol(entry.name)
	require(f.t.element.kind == void && f.linkage != imported, "a kernel must be defined in the module, and return nothing")
	r.spend(int64(16 * len(f.parameters)))
	types := make([]llvm.Type, len(f.parameters))
	for i, t := range f.t.members {
		types[i] = pick(t.kind&(array|structure) != 0, r.Context.Pointer(portable.Private), t.ir)
	}
	kernel := r.addFunction(entry.name, llvm.FunctionType(r.Context.Void(), types...))
	kernel.Attributes().SetText("uniform-work-group-size", fmt.Sprint(r.UniformGroups))
	r.enter(&function{ir: kernel})
	arguments := kernel.Parameters()
	for i, t := range f.t.members {
		attributes := kernel.ParameterAttributes(i)
		if attributes.Copy(f.ir.ParameterAttributes(i)); types[i] != t.ir {
			attributes.SetType("byval", t.ir)
			attributes.SetInt("align", r.module.Layout().Alignment(t.ir))
			arguments[i] = r.Load(t.ir, arguments[i])
		}
	}
	r.callFunction(f.ir, arguments)
	r.ReturnVoid()
	r.describeParameters(kernel, f)
	r.applyModes(kernel, r.modes[entry.function])
}

// wrapped returns the function to which another only hands its parameters, or else that other. Khronos's translator
// makes such an entry point, and leaves the parameters' names behind.
func (r *reader) wrapped(f *function) *function {
	for in := range r.source.From(f.Offset) {
		switch in.Name {
		case "Function", "FunctionParameter", "Label", "Line", "NoLine":
			continue
		case "FunctionCall":
			if len(in.Operands) > 0 && r.functions[in.Operands[0]] != nil && slices.Equal(in.Operands[1:], f.parameters) && r.functions[in.Operands[0]].t == f.t {
				return r.functions[in.Operands[0]]
			}
		}
		break
	}
	return f
}

func (r *reader) describeParameters(kernel llvm.Value, f *function) {
	columns, inner := map[string][]llvm.Value{}, r.wrapped(f)
	for i, id := range f.parameters {
		p := r.describeParameter(f.t.members[i], r.decorations[id])
		name := cmp.Or(r.names[id], r.names[inner.parameters[i]], fmt.Sprint("arg", i))
		r.describeElement(kernel.ParameterAttributes(i), f.t.members[i])
		r.spend(int64(len(name) + len(p.typeName)))
		columns["addr_space"] = append(columns["addr_space"], r.Int32(int64(p.space)))
		for column, text := range map[string]string{
			"name": name, "type": p.typeName, "base_type": p.typeName, "access_qual": p.access, "type_qual": strings.Join(p.qualifiers, " "),
		} {
			columns[column] = append(columns[column], r.Context.MetadataString(text))
		}
	}
	for _, column := range []string{"addr_space", "access_qual", "type", "base_type", "type_qual", "name"} {
		kernel.SetFunctionMetadata("kernel_arg_"+column, columns[column]...)
	}
}

type parameter struct {
	space            int
	typeName, access string
	qualifiers       []string
}

func (r *reader) describeParameter(t *typ, d decorations) parameter {
	p := parameter{typeName: hostName(t), access: "none"}
	switch {
	case t.kind == pointer && d.has("ByVal"):
		require(t.ir.AddressSpace() == portable.Private, "a kernel's argument by value must have the storage class Function")
		p.typeName = hostName(t.target())
	case t.kind == pointer:
		p.space = t.ir.AddressSpace()
		require(p.space != portable.Private && p.space != portable.Generic, "a kernel cannot take a private or generic pointer")
		for _, qualifier := range [][2]string{{"NoWrite", "const"}, {"NoAlias", "restrict"}, {"Restrict", "restrict"}, {"Volatile", "volatile"}} {
			if d.has(qualifier[0]) {
				p.qualifiers = append(p.qualifiers, qualifier[1])
			}
		}
	case t.kind == image:
		p.space, p.access = portable.Global, accessQualifiers[t.access].keyword
	case t.kind == handle && t.name == "pipe":
		p = parameter{portable.Global, "packet", accessQualifiers[t.access].keyword, []string{"pipe"}}
	case t.kind == handle:
		require(t.name == "sampler_t" || t.name == "queue_t", "a kernel cannot take %s", t)
	default:
		require(t.scalar().kind != boolean, "a kernel cannot take %s", t)
	}
	return p
}

func (r *reader) applyModes(kernel llvm.Value, modes map[string][]uint32) {
	for _, mode := range []struct {
		name, metadata string
		count          int
	}{
		{"LocalSize", "reqd_work_group_size", 3}, {"LocalSizeId", "reqd_work_group_size", 3},
		{"LocalSizeHint", "work_group_size_hint", 3}, {"LocalSizeHintId", "work_group_size_hint", 3},
		{"SubgroupSize", "intel_reqd_sub_group_size", 1},
		{"SubgroupsPerWorkgroup", portable.SubGroupCountMetadata, 1}, {"SubgroupsPerWorkgroupId", portable.SubGroupCountMetadata, 1},
	} {
		operands, isThere := modes[mode.name]
		if !isThere {
			continue
		}
		require(len(operands) == mode.count, "its execution mode %s must have %d operands", mode.name, mode.count)
		sizes := make([]llvm.Value, len(operands))
		for i, operand := range operands {
			size := int64(operand)
			if strings.HasSuffix(mode.name, "Id") {
				size = r.constant(operand)
			}
			require(size > 0 && size < 1<<31, "its execution mode %s cannot have the size %d", mode.name, size)
			sizes[i] = r.Int32(size)
		}
		kernel.SetFunctionMetadata(mode.metadata, sizes...)
	}
	if hint := modes["VecTypeHint"]; len(hint) == 1 {
		c := r.Context
		scalars, code, length := []llvm.Type{c.Int(8), c.Int(16), c.Int(32), c.Int(64), c.Half(), c.Float(), c.Double()}, int(hint[0]&0xffff), int(hint[0]>>16)
		require(code < len(scalars) && length <= maxVectorLength, "its execution mode VecTypeHint names no type")
		kernel.SetFunctionMetadata("vec_type_hint", pick(length > 1, scalars[code].Vector(max(length, 1)), scalars[code]).Poison(), r.Int32(1))
	}
	for _, name := range []string{"Initializer", "Finalizer"} {
		_, isThere := modes[name]
		require(!isThere, "Brood runs no kernel of the execution mode %s", name)
	}
}
