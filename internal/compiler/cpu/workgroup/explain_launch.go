package workgroup

import (
	"fmt"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/program"
)

// describeLaunch describes the version that the launch's first group gets, and names those of the smaller groups.
func (e *Explainer) describeLaunch(k *kernel, all *version) (body program.Body, err error) {
	sizes := groupSizes(e.Launch)
	usual, err := e.versionFor(k, all, *e.Launch, sizes[0])
	if err != nil {
		return body, err
	}
	body = *usual.Body
	body.Version, body.Lanes, body.Waits, body.Fallback = usual.item.kind(), usual.item.Lanes, usual.item.waits, usual.item.version.fallback
	if body.Lanes == 1 && body.Fallback == "" && all.Lanes > 1 {
		if body.Fallback, err = e.whyScalar(k, all, sizes[0]); err != nil {
			return body, err
		}
	}
	for _, size := range sizes[1:] {
		edge, err := e.versionFor(k, all, *e.Launch, size)
		if err != nil {
			return body, err
		}
		if edge != usual {
			body.Edges = append(body.Edges, program.Edge{Size: size[:e.Launch.Dimensions], Version: edge.item.kind(), Lanes: edge.item.Lanes})
		}
	}
	return body, nil
}

func (how strategy) kind() program.Version {
	switch {
	case how.alone:
		return program.OneItemVersion
	case how.Lanes == 1:
		return program.ScalarVersion
	case how.Flat:
		return program.FlatVersion
	default:
		return program.LanesVersion
	}
}

// whyScalar finds out whether a group would get vectors if it were all of the range.
func (e *Explainer) whyScalar(k *kernel, all *version, size [3]uint64) (string, error) {
	alone, err := e.versionFor(k, all, program.Range{Dimensions: e.Launch.Dimensions, Global: size, Local: e.Launch.Local}, size)
	switch {
	case err != nil:
		return "", err
	case alone.item.Lanes > 1:
		return "its ids pass 31 bits", nil
	case k.SubGroupSize > 0:
		return "the rows of its groups are too short, or not whole sub-groups", nil
	default:
		return fmt.Sprintf("its groups are too narrow along dimension %d", all.Along), nil
	}
}

// groupSizes lists the sizes that the groups of a range have, beginning with that of the first.
func groupSizes(r *program.Range) [][3]uint64 {
	sizes := [][3]uint64{{}}
	for d := range r.Global {
		sizes[0][d] = min(r.Local[d], r.Global[d])
	}
	for d := range r.Global {
		if rest := r.Global[d] % sizes[0][d]; rest > 0 {
			for _, size := range slices.Clone(sizes) {
				size[d] = rest
				sizes = append(sizes, size)
			}
		}
	}
	return sizes
}

// versionFor asks the very code that picks a group's version: LLVM folds a copy of it for a constant group.
func (e *Explainer) versionFor(k *kernel, all *version, r program.Range, size [3]uint64) (explained, error) {
	if only, ok := e.versionThatIs(all.run); ok {
		return only, nil
	}
	group := k.constantGroup(r, size)
	defer group.Erase()
	picker := k.newGroupFunction(".picker", all.waits)
	defer picker.Erase()
	copies := map[llvm.Value]llvm.Value{}
	for i, parameter := range all.run.Parameters() {
		copies[parameter] = picker.Parameter(i)
	}
	copies[all.run.Parameter(groupParameter)] = group
	rewrite.CloneFrom(k.Builder, all.run.Entry(), copies)
	if err := picker.RunPasses("sccp,simplifycfg", k.Machine); err != nil {
		return explained{}, err
	}
	var called []explained
	for call := range picker.Instructions() {
		if call.Opcode() != llvm.Call {
			continue
		}
		if v, ok := e.versionThatIs(call.Callee()); ok {
			called = append(called, v)
		}
	}
	if len(called) != 1 {
		return explained{}, fmt.Errorf("a group of %v may get %d versions", size, len(called))
	}
	return called[0], nil
}

func (e *Explainer) versionThatIs(function llvm.Value) (explained, bool) {
	for _, v := range e.versions {
		if v.item.version != nil && v.item.version.run == function {
			return v, true
		}
	}
	return explained{}, false
}

// constantGroup is a struct brood_group that has only sizes.
func (k *kernel) constantGroup(r program.Range, size [3]uint64) llvm.Value {
	fields := slices.Repeat([]llvm.Value{k.Int64(0)}, int(groupFields))
	fields[workDimField] = k.Int64(int64(r.Dimensions))
	for d := range field(3) {
		for f, value := range map[field]uint64{
			localSizeField: size[d], enqueuedLocalSizeField: r.Local[d], numGroupsField: (r.Global[d]-1)/r.Local[d] + 1,
			globalSizeField: r.Global[d], globalOffsetField: r.Offset[d],
		} {
			fields[f+d] = k.Int64(int64(value))
		}
	}
	value := k.Context.ConstStruct(fields...)
	group := k.function.Module().AddGlobal("explained.group", value.Type())
	group.SetInitializer(value)
	group.SetReadOnly(true)
	return group
}
