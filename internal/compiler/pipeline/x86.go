package pipeline

import (
	"slices"
	"strconv"

	"brood/internal/compiler/arch"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/workgroup"
	"brood/internal/compiler/cpu/x86"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/mark"
)

var x86Target = Target{
	Architecture: arch.X86,
	Kernel: []Pass{
		{"variables", onModule(lower.ImportVariables)},
		{"marks", markKernels},
		{"retarget", retargetKernel},
		{"built-ins", linkBuiltIns},
		{"coerce", coerceCalls},
		{"keep-null", onModule(lower.KeepNullAccesses)},
		{"relax-parameters", onModule(lower.RelaxParameterAlignment)},
		{"inline", inline},
		{"relax-accesses", onModule(lower.RelaxAccessAlignment)},
		{"forget-null", onModule(lower.PresumeNoNullAccesses)},
		{"processor", describeProcessor},
		{"work-groups", compileGroups},
		{"optimise", optimiseGroups},
		{"tune", tuneVectors},
		{"traps", onModule(lower.TrapUnreachable)},
		{"lines", onModule(lower.AttachLines)},
	},
	Variables: []Pass{{"retarget", retargetVariables}},
	Output:    llvm.Object,
}

// describeProcessor chooses instructions by feature, and makes LLVM use the full width of a vector.
// It follows inlining, which forgets a minimum width unless every callee has one.
func describeProcessor(unit *Unit) (err error) {
	if unit.Model, err = model.For(model.X86, unit.Target.Lanes); err != nil {
		return err
	}
	vectorBits := strconv.FormatInt(8*unit.Model.RegisterBytes(), 10)
	features := unit.Target.Features
	if unit.Model.PermutesTwoRegisters {
		features = append(slices.Clip(features), "fast-variable-crosslane-shuffle", "fast-variable-perlane-shuffle")
	}
	for function := range unit.Module.Functions() {
		if function.IsDeclaration() {
			continue
		}
		attributes := function.Attributes()
		attributes.SetText("target-cpu", unit.Architecture.CPU)
		attributes.SetText("tune-cpu", "generic")
		attributes.SetText("target-features", arch.FeatureList(features))
		attributes.SetText("prefer-vector-width", vectorBits)
		attributes.SetText("min-legal-vector-width", vectorBits)
		if mark.Has(attributes, mark.FlushesDenormals) {
			attributes.SetText("denormal-fp-math", "preserve-sign,preserve-sign")
		}
	}
	return nil
}

// compileGroups is the work-group hook.
func compileGroups(unit *Unit) error {
	var compile workgroup.Compiler = workgroup.SIMD
	kernels := lower.MarkedKernels(unit.Module)
	unit.Unoptimised = slices.ContainsFunc(kernels, func(kernel llvm.Value) bool { return mark.Has(kernel.Attributes(), mark.Unoptimised) })
	if unit.Target.DefaultGroupCompiler || unit.Unoptimised {
		compile = workgroup.Default
	}
	reports, err := compile(unit.Module, kernels,
		workgroup.Options{Machine: unit.Machine, Model: unit.Model, UsualRanges: unit.UsualRanges, SeparateBuffers: unit.SeparateBuffers, Explainer: unit.Explainer})
	if err != nil {
		return err
	}
	unit.Reports = reports
	return unit.Module.Verify()
}

func tuneVectors(unit *Unit) error {
	if unit.Unoptimised {
		return nil
	}
	if unit.Model.HasTernaryLogic {
		x86.JoinLogic(unit.Module)
	}
	if !unit.Model.MasksAreFree {
		x86.CompareInWords(unit.Module)
		x86.KeepMasksInLanes(unit.Module, unit.Model.Lanes)
		x86.WidenLoopMasks(unit.Module, unit.Model.Lanes)
		x86.KeepBlends(unit.Module)
	}
	if !unit.Model.HasTernaryLogic {
		x86.ShareMajorities(unit.Module)
	}
	x86.OrderSums(unit.Module)
	return nil
}
