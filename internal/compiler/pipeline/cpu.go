package pipeline

import (
	"fmt"
	"slices"
	"strconv"

	"brood/internal/compiler/arch"
	"brood/internal/compiler/attribute"
	"brood/internal/compiler/check"
	"brood/internal/compiler/cpu/children"
	"brood/internal/compiler/cpu/late"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/workgroup"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/rounding"
	"brood/internal/compiler/shift"
	"brood/internal/contract/checking"
	"brood/internal/contract/program"
)

// cpuCommon comes before the tiers part, and decides all that a result can depend on.
var cpuCommon = pass.NewTable(
	pass.Required("variables", onModule(lower.ImportVariables)),
	pass.Required("attributes", markKernels),
	pass.Required("own-code", onModule(check.MarkOwnCode)).When(isChecked),
	pass.Required("retarget", retargetKernel).After("attributes"), // it erases the address spaces
	pass.Required("built-ins", linkBuiltIns).After("retarget"),
	pass.Required("coerce", coerceCalls).After("built-ins"),
	pass.Required("rounding", settleRounding).After("built-ins"),
	pass.Required("keep-null", onModule(lower.KeepNullAccesses)),
	pass.Required("relax-parameters", onModule(lower.RelaxParameterAlignment)),
	pass.Optional("keep-calls", func(unit *Unit) error { return workgroup.KeepCalls(unit.Module, unit.Machine) }).When(func(unit *Unit) bool { return unit.Tier == program.Quick }).After("rounding"),
	pass.Required("expose", func(unit *Unit) error { return check.Expose(unit.Module, unit.Machine, unit.Target.Check) }).When(isChecked).After("own-code", "coerce", "rounding", "relax-parameters"),
	pass.Required("checks", func(unit *Unit) error { return check.Instrument(unit.Module, unit.Target.Check) }).When(isChecked).After("expose"),
	pass.Required("inline", inline).After("coerce", "rounding", "keep-null", "relax-parameters"),
	images,
)

// cpuTarget serves every processor. Its passes learn the differences from the model.
var cpuTarget = Target{
	Kernel: cpuCommon.Then(
		keepLongLoops,
		slideWindows(shift.Limits{Registers: 16, RegisterBytes: 32, MaxBytes: 64 << 20}),
		pass.Required("relax-accesses", onModule(lower.RelaxAccessAlignment)).After("inline"),
		pass.Required("forget-null", onModule(lower.PresumeNoNullAccesses)).After("inline"),
		pass.Required("block-lines", onModule(lower.ExportBlockLines)).After("inline"),
		pass.Required("children", surveyChildren).After("forget-null"),
		pass.Optional("dissolve-groups", pass.Infallible(dissolveGroups)).When(func(unit *Unit) bool { return unit.LoneLocalBytes > 0 && !isChecked(unit) }).After("relax-accesses"),
		pass.Required("processor", describeProcessor).After("inline"),
		pass.Required("work-groups", compileGroups).After("processor", "block-lines", "children"), // it runs the tables of package workgroup
		pass.Required("optimise", optimiseGroups).After("work-groups"),
		// LLVM's optimiser would undo these.
		promoteHalves.After("optimise"),
		tuning("ternary-logic", func(m *model.Model) bool { return m.HasTernaryLogic }, onModule(late.JoinLogic)),
		tuning("short-masks", lacksMaskRegisters, pass.Infallible(func(unit *Unit) { late.KeepMasksInLanes(unit.Module, unit.Model.Lanes) })),
		tuning("long-masks", lacksMaskRegisters, pass.Infallible(func(unit *Unit) { late.WidenLoopMasks(unit.Module, unit.Model.Lanes) })),
		tuning("keep-blends", lacksMaskRegisters, onModule(late.KeepBlends)),
		tuning("branchless-stores", func(*model.Model) bool { return true }, pass.Infallible(func(unit *Unit) { late.StoreWithoutBranches(unit.Module, unit.Model) })),
		tuning("order-sums", func(*model.Model) bool { return true }, pass.Infallible(func(unit *Unit) { late.OrderSums(unit.Module, unit.Model) })),
		tuning("bypass-caches", func(m *model.Model) bool { return m.MinBypassedBytes > 0 }, pass.Infallible(func(unit *Unit) { workgroup.BypassCaches(unit.Module, unit.Model) })),
		tuning("sink-shuffles", func(*model.Model) bool { return true }, pass.Infallible(func(unit *Unit) { late.SinkShuffles(unit.Module, unit.Model) })).After("bypass-caches"),
		tuning("align-spills", func(*model.Model) bool { return true }, pass.Infallible(func(unit *Unit) { late.AlignSpills(unit.Module, unit.Model) })),
		pass.Required("traps", onModule(lower.TrapUnreachable)).After("optimise"),
		pass.Required("lines", onModule(lower.AttachLines)),
	),
	Quick: cpuCommon.Then(
		pass.Required("relax-accesses", onModule(lower.RelaxAccessAlignment)),
		pass.Required("forget-null", onModule(lower.PresumeNoNullAccesses)),
		pass.Required("block-lines", onModule(lower.ExportBlockLines)),
		pass.Required("children", surveyChildren).After("forget-null"),
		pass.Required("processor", describeProcessor),
		pass.Required("work-groups", func(unit *Unit) error { return compileGroupsWith(unit, workgroup.Quick) }).After("processor", "block-lines", "children"),
		pass.Required("tidy", tidyGroups).After("work-groups"),
		promoteHalves.After("tidy"),
		pass.Required("traps", onModule(lower.TrapUnreachable)).After("tidy"),
		pass.Required("lines", onModule(lower.AttachLines)),
	),
	Variables: pass.NewTable(pass.Required("retarget", retargetVariables)),
	Output:    llvm.Object,
}

func isChecked(unit *Unit) bool { return unit.Target.Check != checking.Off }

func settleRounding(unit *Unit) error {
	return rounding.Settle(unit.Module, unit.Machine, unit.Target.HasFMA())
}

func surveyChildren(unit *Unit) error { return children.Survey(unit.Module, unit.Machine, unit.Runner) }

func dissolveGroups(unit *Unit) {
	workgroup.DissolveGroups(unit.Module.Function(unit.Kernel), int64(unit.LoneLocalBytes))
}

// describeProcessor chooses instructions by feature, and makes LLVM use the full width of a vector.
// It follows inlining, which forgets a minimum width unless every callee has one.
func describeProcessor(unit *Unit) error {
	if unit.Model = model.For(unit.Target); unit.Model == nil {
		return fmt.Errorf("no instruction set of %s has %d lanes", unit.Target.Architecture, unit.Target.Lanes)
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
		if attribute.Has(attributes, attribute.FlushesDenormals) {
			attributes.SetText("denormal-fp-math", "preserve-sign,preserve-sign")
		}
	}
	return nil
}

// compileGroups is the work-group hook.
func compileGroups(unit *Unit) error {
	unit.Unoptimised = slices.ContainsFunc(lower.MarkedKernels(unit.Module), func(kernel llvm.Value) bool { return attribute.Has(kernel.Attributes(), attribute.Unoptimised) })
	if unit.Target.DefaultGroupCompiler || unit.Unoptimised {
		return compileGroupsWith(unit, workgroup.Default)
	}
	return compileGroupsWith(unit, workgroup.SIMD)
}

func compileGroupsWith(unit *Unit, compile workgroup.Compiler) error {
	reports, err := compile(unit.Module, lower.MarkedKernels(unit.Module), workgroup.Options{
		Machine: unit.Machine, Model: unit.Model, Runner: unit.Runner, Explainer: unit.Explainer,
		CommonRanges: unit.CommonRanges, Buffers: unit.Buffers, IsLean: unit.Tier == program.Lean,
	})
	if err != nil {
		return err
	}
	unit.Reports = reports
	return unit.Module.Verify()
}

var promoteHalves = pass.Required("halves", pass.Infallible(func(unit *Unit) {
	late.PromoteHalves(unit.Module, unit.Target.ConvertsHalves())
})).When(func(unit *Unit) bool { return unit.Module.MakesHalves() })

func tuning(name string, suits func(*model.Model) bool, run func(*Unit) error) pass.Pass[*Unit] {
	return pass.Optional(name, run).After("optimise").When(func(unit *Unit) bool { return !unit.Unoptimised && suits(unit.Model) })
}

func lacksMaskRegisters(m *model.Model) bool { return !m.MasksAreFree }
