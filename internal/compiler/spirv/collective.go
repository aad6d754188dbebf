package spirv

import "brood/internal/compiler/llvm"

// combinations has the operations of reductions and scans, as the names of instructions and of functions end.
var combinations = []struct {
	instruction, function string
	isUnsigned            bool
	// isExtension is set if the uniform instruction is of SPV_KHR_uniform_group_instructions.
	isExtension bool
}{
	{"IAdd", "add", false, false}, {"FAdd", "add", false, false},
	{"SMin", "min", false, false}, {"UMin", "min", true, false}, {"FMin", "min", false, false},
	{"SMax", "max", false, false}, {"UMax", "max", true, false}, {"FMax", "max", false, false},
	{"IMul", "mul", false, true}, {"FMul", "mul", false, true},
	{"BitwiseAnd", "and", false, true}, {"BitwiseOr", "or", false, true}, {"BitwiseXor", "xor", false, true},
	{"LogicalAnd", "logical_and", false, true}, {"LogicalOr", "logical_or", false, true}, {"LogicalXor", "logical_xor", false, true},
}

func collectives() handlers {
	table := handlers{}
	for _, c := range combinations {
		table["Group"+c.instruction+pick(c.isExtension, "KHR", "")] = func(o *op) llvm.Value {
			group := o.group()
			if c.isExtension && group == "sub_group" {
				group += "_non_uniform" // OpenCL C has no other
			}
			name := group + o.choice("_reduce_", "_scan_inclusive_", "_scan_exclusive_") + c.function
			return o.callForEach(name, o.of(boolean|number).ir, !c.isUnsigned)
		}
		table["GroupNonUniform"+c.instruction] = inSubGroup(func(o *op) llvm.Value {
			const clustered = "clustered_reduce_"
			operation := o.choice("non_uniform_reduce_", "non_uniform_scan_inclusive_", "non_uniform_scan_exclusive_", clustered)
			return o.callForEach("sub_group_"+operation+c.function, o.of(boolean|number).ir, !c.isUnsigned, o.arguments(pick(operation == clustered, "u", ""))...)
		})
	}
	return table
}
