package workgroup

import (
	"cmp"
	"errors"
	"math"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/contract/program"
)

// SIMD runs neighbouring work-items in the lanes of a vector. A version of one lane serves narrow
// groups, ranges whose ids pass 31 bits, and kernels that the vectorizer declines.
func SIMD(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error) {
	return compileAll(module, kernels, options, func(k *kernel) (*version, error) {
		wholeLanes := k.wholeVectorLanes()
		if wholeLanes == 1 {
			return k.fallBack(strategy{lanes: 1, whole: true}, "its own vectors fill the registers")
		}
		versions, err := k.compileVectors(wholeLanes)
		if declined := (pass.DeclinedError{}); errors.As(err, &declined) {
			return k.fallBack(strategy{lanes: 1, plain: true}, declined.Error())
		} else if err != nil {
			return nil, err
		}
		if k.needsOneLane(versions[0]) {
			scalar, err := k.compile(strategy{lanes: 1})
			if err != nil {
				return nil, err
			}
			versions = append(versions, scalar)
		}
		return k.choose(versions), nil
	})
}

func (k *kernel) fallBack(how strategy, reason string) (*version, error) {
	v, err := k.compile(how)
	if err == nil {
		v.fallback = reason
	}
	return v, err
}

func (k *kernel) needsOneLane(best *version) bool {
	return !k.UsualRanges || k.IsBlock || best.along != 0 || k.SubGroupSize > 0 && k.knownSize(localSizeField) == 0
}

// compileVectors returns the versions in the order in which a group is offered to them.
func (k *kernel) compileVectors(wholeLanes int) ([]*version, error) {
	if wholeLanes > 0 {
		whole, err := k.compile(strategy{lanes: wholeLanes, whole: true})
		return []*version{whole}, err
	}
	it, err := k.prepare(strategy{lanes: cmp.Or(int(k.SubGroupSize), k.Model.Lanes)})
	if err != nil {
		return nil, err
	}
	plans, err := it.arrange()
	if err != nil {
		return nil, err
	}
	streams := it.streams
	versions := make([]*version, len(plans))
	for i, how := range plans {
		if i == len(plans)-1 && !how.flat {
			it.strategy = how
			versions[i], err = it.finish()
		} else {
			versions[i], err = k.compile(how)
		}
		if err != nil {
			return nil, err
		}
		versions[i].streams = streams
	}
	if !it.function.IsNil() {
		it.function.Erase()
	}
	return versions, nil
}

// choose makes a version that picks, for each group, the first of some versions that suits it.
// The last takes all other groups.
func (k *kernel) choose(versions []*version) *version {
	if len(versions) == 1 {
		return versions[0]
	}
	all := *versions[0]
	if all.flat && versions[1].lanes > 1 { // which is the exception, and so is not reported
		all = *versions[1]
	}
	for _, v := range versions {
		all.fixedBytes, all.itemBytes = max(all.fixedBytes, v.fixedBytes), max(all.itemBytes, v.itemBytes)
		all.waits, all.hasLoops = all.waits || v.waits, all.hasLoops || v.hasLoops
		all.needsSeparateBuffers = all.needsSeparateBuffers || v.needsSeparateBuffers
	}
	all.run = k.newGroupFunction("", all.waits)
	for i, v := range versions {
		v.run.Attributes().Add("noinline")
		if i == len(versions)-1 {
			k.Return(k.Call(v.run, all.run.Parameters()...))
			break
		}
		suited, other := k.AddBlock("suited"), k.AddBlock("other")
		k.Branch(k.suits(v, versions[i+1], all.run.Parameter(groupParameter)), suited, other)
		k.AtEnd(suited)
		k.Return(k.Call(v.run, all.run.Parameters()...))
		k.AtEnd(other)
	}
	return &all
}

// suits tests whether a version can run a group, and does so better than the next.
func (k *kernel) suits(v, next *version, group llvm.Value) llvm.Value {
	suits := k.Context.Int(1).AllOnes()
	switch {
	case v.flat && next.lanes > 1:
		suits = k.isNarrow(group, v.lanes)
	case !v.flat:
		suits = k.ICmp(llvm.UGE, k.read(group, localSizeField+field(v.along)), k.Int64(int64(max(next.lanes+1, min(program.UsualWidth, v.lanes)))))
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
