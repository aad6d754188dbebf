package spirv

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	"brood/internal/contract/spv"
)

// decorations has the operands of an id's decorations, by name. A parameter's attribute counts as one.
type decorations map[string][]uint32

// heeded lists the decorations that change the code. The others are hints.
var heeded = strings.Fields(`SpecId CPacked BuiltIn Restrict Volatile Constant SaturatedConversion FPRoundingMode FPFastMathMode
	LinkageAttributes Alignment AlignmentId NoSignedWrap NoUnsignedWrap ByVal NoAlias NoWrite`)

const (
	openCLStd = "OpenCL.std"
	// The operands of OpMemoryModel and OpEntryPoint.
	physical64, openCLMemory, kernelModel = 2, 2, 6
)

// annotate reports whether an instruction outside the functions is one that defines no type or value.
func (r *reader) annotate(o *op) bool {
	switch o.Name {
	case "Capability":
		name := spv.Capability.Name(o.word())
		require(name != "Shader" && name != "Matrix", "the module is for shaders, as it has the capability %s: compile it for OpenCL", name)
		require(spv.Takes(name), "Brood lacks the capability %s", name)
	case "Extension":
		name := o.text()
		require(spv.Takes(name), "Brood lacks the extension %q", name)
	case "ExtInstImport":
		name := o.text()
		require(slices.Contains(spv.InstructionSets, name) || name == "SPIRV.debug" || strings.HasPrefix(name, "NonSemantic."), "Brood lacks the instruction set %q", name)
		r.names[o.Result] = name
	case "MemoryModel":
		require(o.word() == physical64, "the addressing model is not Physical64: compile for spir64")
		require(o.word() == openCLMemory, "the memory model is not OpenCL")
	case "EntryPoint":
		require(o.word() == kernelModel, "the entry point is a shader, and not a kernel")
		entry := entryPoint{r.current, o.word(), o.text()}
		r.entries, r.isKernelName[entry.name] = append(r.entries, entry), true
		r.names[entry.function] = entry.name
	case "ExecutionMode", "ExecutionModeId":
		target, name := o.word(), spv.ExecutionMode.Name(o.word())
		if r.modes[target] == nil {
			r.modes[target] = map[string][]uint32{}
		}
		r.modes[target][name] = o.rest()
	case "String":
		r.names[o.Result] = o.text()
	case "Name":
		if target, name := o.word(), o.text(); r.names[target] == "" {
			r.names[target] = name
		}
	case "Decorate", "DecorateId":
		target, name := o.word(), spv.Decoration.Name(o.word())
		if name == "FuncParamAttr" {
			name = spv.FunctionParameterAttribute.Name(o.word())
		}
		if slices.Contains(heeded, name) {
			r.decorate(target, decorations{name: o.rest()})
		}
	case "GroupDecorate":
		group := r.decorations[o.word()]
		for _, target := range o.rest() {
			r.decorate(target, group)
		}
	case "Nop", "Source", "SourceContinued", "SourceExtension", "ModuleProcessed", "Line", "NoLine", "MemberName", "DecorationGroup",
		"MemberDecorate", "GroupMemberDecorate", "DecorateString", "MemberDecorateString", "ExtInstWithForwardRefsKHR",
		"AliasDomainDeclINTEL", "AliasScopeDeclINTEL", "AliasScopeListDeclINTEL":
	default:
		return false
	}
	return true
}

func (r *reader) decorate(target spv.ID, added decorations) {
	if r.decorations[target] == nil {
		r.decorations[target] = decorations{}
	}
	maps.Copy(r.decorations[target], added)
}

func (d decorations) has(name string) bool {
	_, isThere := d[name]
	return isThere
}

// number returns the first operand of a decoration.
func (d decorations) number(name string) (number uint32, isThere bool) {
	operands, isThere := d[name]
	if !isThere {
		return 0, false
	}
	require(len(operands) > 0, "its decoration %s has no operand", name)
	return operands[0], true
}

// alignment is what an id's decorations promise, or 1.
func (r *reader) alignment(id spv.ID) int64 {
	if constant, isThere := r.decorations[id].number("AlignmentId"); isThere {
		return checkedAlignment(r.constant(constant))
	}
	bytes, _ := r.decorations[id].number("Alignment")
	return checkedAlignment(int64(bytes))
}

// checkedAlignment takes 0, with which some producers say that they do not know.
func checkedAlignment(bytes int64) int64 {
	require(bits.OnesCount64(uint64(bytes)) <= 1 && uint64(bytes) <= 1<<30, "%d is no alignment", bytes)
	return max(bytes, 1)
}
