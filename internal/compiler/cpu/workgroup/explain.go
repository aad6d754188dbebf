package workgroup

import (
	"cmp"
	"maps"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/program"
)

// Explainer collects, in terms of the source, what the compiler decides. A nil one collects nothing.
type Explainer struct {
	// Launch, unless it is nil, is that of program.Explain, and Launched the name of its kernel.
	Launch   *program.Range
	Launched string

	// versions are those of the kernel that is being compiled.
	versions []explained
	chosen   map[string]program.Body

	// current is the version that is being made.
	current *program.Body
	costs   []program.Cost
	// written holds the operations of the source: not the accesses that carry values over a barrier,
	// nor those that read the group's sizes.
	written map[operation]bool
}

// explained is a version, with what has been noted of it.
type explained struct {
	item *item
	*program.Body
}

type operation struct {
	program.Place
	opcode llvm.Opcode
}

// PlaceOf returns the zero place for an instruction of no one line.
func PlaceOf(instruction llvm.Value) program.Place {
	if at := instruction.Location(); at.Line > 0 {
		return program.Place{File: at.File, Line: at.Line, Column: instruction.Column()}
	}
	return program.Place{}
}

// Body returns what is known of a kernel beyond its report.
func (e *Explainer) Body(kernel string) program.Body {
	if e == nil {
		return program.Body{}
	}
	return e.chosen[kernel]
}

// begin starts a version, whose item function has yet to be cut.
func (e *Explainer) begin(it *item) {
	if e == nil {
		return
	}
	e.current, e.written = &program.Body{Dimension: it.Along, Flat: it.Flat, Costs: e.costs}, map[operation]bool{}
	e.versions = append(e.versions, explained{it, e.current})
	for instruction := range it.function.Instructions() {
		if instruction.Opcode() != llvm.Load || !pointsInto(instruction.Operand(0), it.parameter(groupParameter)) {
			e.written[operation{PlaceOf(instruction), instruction.Opcode()}] = true
		}
	}
}

// choose settles which version stands for a kernel: that of the launch, or else the one that is reported.
func (e *Explainer) choose(k *kernel, all *version) (err error) {
	if e == nil {
		return nil
	}
	var body program.Body
	for _, v := range e.versions {
		if v.item.strategy == all.strategy {
			body = *v.Body
		}
	}
	if e.Launch != nil && e.Launched == k.function.Name() {
		body, err = e.describeLaunch(k, all)
	}
	body.Bundled, body.ChildrenInLanes = k.recordBytes(all) > 0, all.bundling.Lanes
	// Unrolling and inlining make many instructions of one expression.
	slices.SortFunc(body.Notes, func(a, b program.Note) int {
		return cmp.Or(a.Compare(b.Place), cmp.Compare(a.Text, b.Text))
	})
	body.Notes = slices.Compact(body.Notes)
	if e.chosen == nil {
		e.chosen = map[string]program.Body{}
	}
	e.chosen[k.function.Name()], e.versions = body, nil
	return err
}

var cutNames = map[string]string{barrierCall: "barrier", subGroupBarrierCall: "sub-group barrier", yieldCall: "yield point", blockCall: "yield point"}

func (e *Explainer) noteRegions(cut *regions) {
	if e == nil {
		return
	}
	anywhere := map[program.Place]bool{}
	lines := make([]map[program.Place]bool, len(cut.all))
	for i, r := range cut.all {
		lines[i] = e.linesOf(r.function)
		maps.Copy(anywhere, lines[i])
	}
	ordered := slices.SortedFunc(maps.Keys(anywhere), program.Place.Compare)
	for i, r := range cut.all {
		described := program.Region{After: "start", Lines: stretches(ordered, lines[i])}
		if !r.call.IsNil() {
			described.After, described.Place = cutNames[r.call.CalleeName()], PlaceOf(r.call)
		}
		for _, next := range r.next {
			described.Next = append(described.Next, int(next.number))
		}
		e.current.Regions = append(e.current.Regions, described)
	}
}

// linesOf leaves out arithmetic on integers and addresses, which later regions repeat and do not save.
func (e *Explainer) linesOf(function llvm.Value) map[program.Place]bool {
	lines := map[program.Place]bool{}
	for instruction := range function.Instructions() {
		at, kind := PlaceOf(instruction), instruction.Type().Kind()
		isIndexing := (kind == llvm.IntegerKind || kind == llvm.PointerKind) && instruction.Opcode() != llvm.Load
		if at.Line > 0 && !isIndexing && e.written[operation{at, instruction.Opcode()}] {
			lines[program.Place{File: at.File, Line: at.Line}] = true
		}
	}
	return lines
}

// stretches joins some of the lines that have code, across the lines that have none.
func stretches(all []program.Place, some map[program.Place]bool) []program.Lines {
	var joined []program.Lines
	for i, line := range all {
		switch {
		case !some[line]:
		case i > 0 && some[all[i-1]] && all[i-1].File == line.File:
			joined[len(joined)-1].Last = line.Line
		default:
			joined = append(joined, program.Lines{File: line.File, First: line.Line, Last: line.Line})
		}
	}
	return joined
}
