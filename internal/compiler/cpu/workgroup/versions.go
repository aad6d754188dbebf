package workgroup

import (
	"cmp"
	"errors"
	"math"

	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/contract/program"
)

// SIMD runs neighbouring work-items in the lanes of a vector. A version of one lane serves narrow
// groups, ranges whose ids pass 31 bits, and kernels that the vectorizer declines.
func SIMD(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error) {
	return compileAll(module, kernels, options, func(k *kernel) (*version, error) {
		versions, err := k.compileVersions()
		if err != nil {
			return nil, err
		}
		if len(versions) == 1 {
			k.markStreaming(versions[0])
		}
		chosen := k.choose(versions)
		return chosen, k.addBundling(chosen, versions)
	})
}

// choices is what the planner has found.
type choices struct {
	unvectorized plan.Candidate
	// chosen has the layouts in the order in which a group is offered to them.
	chosen []plan.Candidate
}

// compileVersions returns the versions in the order in which a group is offered to them.
func (k *kernel) compileVersions() (versions []*version, err error) {
	if !k.IsSingleItem {
		versions, err = k.compileForGroups()
		if declined := (pass.DeclinedError{}); errors.As(err, &declined) {
			versions = make([]*version, 1)
			if versions[0], err = k.compile(plainStrategy); err == nil {
				versions[0].fallback = declined.Error()
			}
		}
		// One item in a loop is how a stage of a pipeline is usually written.
		if err != nil || !versions[0].loopsOverPipes || k.SubGroupSize > 0 || k.knownSize(localSizeField) > 0 || k.CommonRanges && !k.IsBlock {
			return versions, err
		}
	}
	alone, err := k.compile(aloneStrategy)
	if err == nil {
		alone.fallback = "its groups have one work-item"
	}
	return append([]*version{alone}, versions...), err
}

// compileForGroups plans on an item function in the usual layout, and goes on with that function if it suits the last version.
func (k *kernel) compileForGroups() (versions []*version, err error) {
	if k.isLeanWithoutVectors() {
		scalar, err := k.compile(strategy{Layout: plan.Layout{Lanes: 1}})
		return []*version{scalar}, err
	}
	it := k.newItem(strategy{Layout: plan.Layout{Lanes: cmp.Or(int(k.SubGroupSize), k.Model.Lanes)}})
	it.choices = &choices{}
	if err := preparing.Run(k.Runner, it); err != nil {
		return nil, err
	}
	chosen := it.choices.chosen
	for i, how := range chosen {
		var v *version
		if i < len(chosen)-1 || how.Flat || how.Unscalarised || how.Lanes == 1 {
			v, err = k.compile(strategy{Layout: how.Layout})
		} else {
			it.Layout = how.Layout
			err = finishing.Run(k.Runner, it)
			v = it.version
		}
		if err != nil {
			return nil, err
		}
		v.streams, v.cycles, versions = how.Streams, how.Cycles, append(versions, v)
	}
	it.discard()
	if best := versions[0]; best.Lanes == 1 {
		if best.fallback = "one work-item at a time is expected to be quicker"; best.Unscalarised {
			best.fallback = "its own vectors fill the registers"
		}
	} else if !k.hasCommonRanges() || best.Along != 0 || k.SubGroupSize > 0 && k.knownSize(localSizeField) == 0 {
		scalar, err := k.compile(strategy{Layout: plan.Layout{Lanes: 1}})
		return append(versions, scalar), err
	}
	return versions, nil
}

func (k *kernel) isLeanWithoutVectors() bool { return k.IsLean && !k.hasCommonRanges() }

// hasCommonRanges reports whether no launch has ids past 31 bits, or groups for which the planner has not allowed.
func (k *kernel) hasCommonRanges() bool {
	if k.IsBlock {
		return k.HasSmallIDs && k.knownSize(localSizeField) > 0
	}
	return k.CommonRanges
}

// choose makes a version that picks, for each group, the first of some versions that suits it.
// The last takes all other groups.
func (k *kernel) choose(versions []*version) *version {
	if len(versions) == 1 {
		return versions[0]
	}
	usual := versions // the exceptions are not reported
	for len(usual) > 1 && (usual[0].alone || usual[0].Flat && usual[1].Lanes > 1) {
		usual = usual[1:]
	}
	all := *usual[0]
	for _, v := range versions {
		all.fixedBytes, all.itemBytes = max(all.fixedBytes, v.fixedBytes), max(all.itemBytes, v.itemBytes)
		all.waits, all.hasLoops = all.waits || v.waits, all.hasLoops || v.hasLoops
		all.needs |= v.needs
	}
	all.run = k.newGroupFunction("", all.waits)
	k.dispatch(versions, all.run.Parameter(groupParameter), func(v *version) {
		v.run.Attributes().Add("noinline")
		k.Return(k.Call(v.run, all.run.Parameters()...))
	})
	return &all
}

// dispatch branches to the first version that suits a group. The code for each must end its block.
func (k *kernel) dispatch(versions []*version, group llvm.Value, use func(*version)) {
	for i, v := range versions[:len(versions)-1] {
		suited, other := k.AddBlock("suited"), k.AddBlock("other")
		k.Branch(k.suits(v, versions[i+1], group), suited, other)
		k.AtEnd(suited)
		use(v)
		k.AtEnd(other)
	}
	use(versions[len(versions)-1])
}

// suits tests whether a version can run a group, and does so better than the next.
func (k *kernel) suits(v, next *version, group llvm.Value) llvm.Value {
	suits := k.Context.Int(1).AllOnes()
	switch {
	case v.alone:
		sizes := k.Or(k.read(group, localSizeField), k.Or(k.read(group, localSizeField+1), k.read(group, localSizeField+2)))
		return k.ICmp(llvm.EQ, sizes, k.Int64(1))
	case v.Flat && next.Lanes > 1:
		suits = k.isNarrow(group, v.Lanes)
	case !v.Flat:
		suits = k.ICmp(llvm.UGE, k.read(group, localSizeField+field(v.Along)), k.Int64(int64(max(next.Lanes+1, min(program.MinCommonWidth, v.Lanes)))))
		if k.SubGroupSize > 0 {
			suits = k.And(suits, k.rowsAreSubGroups(group))
		}
	}
	for dimension := range field(3) {
		end := k.Add(k.read(group, globalOffsetField+dimension), k.read(group, globalSizeField+dimension))
		suits = k.And(suits, k.ICmp(llvm.ULE, end, k.Int64(math.MaxInt32)))
	}
	return suits
}

// isNarrow tests whether a group has several rows, which fill at most half of some lanes.
func (k *kernel) isNarrow(group llvm.Value, lanes int) llvm.Value {
	return k.And(k.ICmp(llvm.ULE, k.read(group, localSizeField), k.Int64(int64(lanes/2))), k.ICmp(llvm.UGT, k.read(group, localSizeField+1), k.Int64(1)))
}
