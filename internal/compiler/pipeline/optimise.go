package pipeline

import (
	"strings"

	"brood/internal/contract/program"
)

// groupPipeline stands in for LLVM's O2 on work-group code, which has been simplified once already and
// is all one function after inlining. It leaves out runtime unrolling, whose time grows with the square
// of the loops in a function and which a loop of vector instructions does not need.
var groupPipeline = "always-inline,globaldce,function(" + strings.Join([]string{
	"lower-expect,sroa,early-cse<memssa>,jump-threading,correlated-propagation", combine, "aggressive-instcombine,simplifycfg,reassociate",
	"loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm<allowspeculation>,simple-loop-unswitch)",
	"simplifycfg", combine, "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full)",
	"sroa,vector-combine,gvn,sccp,bdce", combine, "jump-threading,adce,memcpyopt,dse,loop-mssa(licm<allowspeculation>)",
	"simplifycfg<switch-to-lookup;hoist-common-insts;sink-common-insts>,vector-combine,infer-alignment", combine,
	"loop-mssa(licm<allowspeculation>),loop-sink,instsimplify,div-rem-pairs,simplifycfg",
}, ",") + "),globaldce,constmerge"

const leanPipeline = "always-inline,globaldce,function(lower-expect,sroa,early-cse," + combine + ",simplifycfg,loop-mssa(licm<allowspeculation>))"

// NotInLeanCode names the passes and choices that copy code, or whose gain is small beside their time.
var NotInLeanCode = []string{
	"wide-gangs", "solve-guards", "jam-rows", "sparse-gangs", "shared-iterations", "row-walks", "prefetch", "order-sums", "relieve-pressure", "bypass-caches",
	"unroll-array-loops",
}

const combine = "instcombine<no-verify-fixpoint>"

func optimiseGroups(unit *Unit) error {
	switch {
	case unit.Unoptimised:
	case unit.Tier == program.Lean:
		return unit.Module.RunPasses(leanPipeline, unit.Machine)
	default:
		return unit.Module.RunPasses(groupPipeline, unit.Machine)
	}
	err := unit.Module.RunPasses("always-inline,globaldce,function(lower-expect)", unit.Machine)
	for function := range unit.Module.Functions() {
		if !function.IsDeclaration() {
			function.Attributes().Remove("alwaysinline")
			function.Attributes().Add("noinline", "optnone") // which makes code generation quick too
		}
	}
	return err
}

// tidyGroups is all the optimisation that quick code gets.
func tidyGroups(unit *Unit) error {
	return unit.Module.RunPasses("always-inline,globaldce,function(lower-expect,sroa,early-cse,simplifycfg)", unit.Machine)
}
