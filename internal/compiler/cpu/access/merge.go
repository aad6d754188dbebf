package access

import (
	"cmp"
	"maps"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/program"
)

// Merge makes one access of those that a work-item makes to neighbouring scalars, such as the fields of a
// struct, which the lanes can then do as rows. A function that it has changed must be analysed again.
func (g *Gang) Merge() (needs program.BufferPromises, isChanged bool) {
	runs := g.findRuns()
	if len(runs) == 0 {
		return 0, false
	}
	needs = g.leastPromises(func(memory Memory) bool {
		other := *g
		other.Memory = memory
		return maps.Equal(membersOf(other.findRuns()), membersOf(runs))
	})
	b := runs[0][0].Address.Type().Context().NewBuilder()
	defer b.Dispose()
	for _, run := range runs {
		merge(b, run)
	}
	return needs, true
}

// member is an access's distance from the first of its run.
type member struct {
	first    llvm.Value
	distance int64
}

func membersOf(runs [][]field) map[llvm.Value]member {
	members := map[llvm.Value]member{}
	for _, run := range runs {
		for _, f := range run {
			members[f.Instruction] = member{run[0].Instruction, f.Offset - run[0].Offset}
		}
	}
	return members
}

func (g *Gang) findRuns() [][]field {
	m := merger{Gang: g}
	for _, node := range g.Shapes.Graph.Nodes {
		for instruction := range node.Block.Instructions() {
			m.visit(instruction)
		}
		m.closeAll()
	}
	return m.runs
}

// field is a plain load or store, with its place in the order of its block.
type field struct {
	View
	position int
}

// maxPending bounds the accesses that each new one is compared with.
const maxPending = 256

// merger moves loads up to the first of their run, and stores down to the last. Runs end where an
// access would pass another that it may touch.
type merger struct {
	*Gang
	// loads may still be joined by later ones, which must keep clear of what has been written since.
	loads, written, stores []field
	seen                   int
	runs                   [][]field
}

func (m *merger) visit(instruction llvm.Value) {
	view, ok := m.ViewOf(instruction)
	ok = ok && rewrite.IsPlain(instruction)
	if !ok && TouchesMemory(instruction) || len(m.loads)+len(m.written) > maxPending {
		m.closeAll()
	}
	if !ok {
		return
	}
	m.seen++
	f := field{view, m.seen}
	m.stores = m.closeWhere(m.stores, func(store field) bool { return f.mayTouch(store.Place) })
	if instruction.Opcode() == llvm.Store {
		m.stores, m.written = append(m.stores, f), append(m.written, f)
		return
	}
	written := m.lastWritten(f)
	m.loads = m.closeWhere(m.loads, func(load field) bool { return load.Origin == f.Origin && load.position < written })
	m.loads = append(m.loads, f)
}

// lastWritten returns the latest position to which a store that a load may touch can have moved.
func (m *merger) lastWritten(load field) (position int) {
	touched := map[Origin]bool{}
	for _, store := range m.written {
		if touched[store.Origin] || load.mayTouch(store.Place) {
			touched[store.Origin], position = true, store.position
		}
	}
	return position
}

func (m *merger) closeAll() {
	m.close(m.loads)
	m.close(m.stores)
	m.loads, m.written, m.stores = nil, nil, nil
}

// closeWhere closes the accesses from each origin at which one passes a test, and returns the others.
func (m *merger) closeWhere(fields []field, test func(field) bool) []field {
	for index := slices.IndexFunc(fields, test); index >= 0; index = slices.IndexFunc(fields, test) {
		from := fields[index].Origin
		m.close(slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.Origin != from }))
		fields = slices.DeleteFunc(fields, func(f field) bool { return f.Origin == from })
	}
	return fields
}

// close cuts some loads, or some stores, into runs.
func (m *merger) close(fields []field) {
	var origins []Origin
	byOrigin := map[Origin][]field{}
	for _, f := range fields {
		if !f.IsPlainNumber() {
			continue
		}
		if byOrigin[f.Origin] == nil {
			origins = append(origins, f.Origin)
		}
		byOrigin[f.Origin] = append(byOrigin[f.Origin], f)
	}
	for _, from := range origins {
		rest := byOrigin[from]
		slices.SortStableFunc(rest, func(a, b field) int { return cmp.Compare(a.Offset, b.Offset) })
		for len(rest) > 0 {
			length := 1
			for length < len(rest) && m.continues(rest[:length], rest[length]) {
				length++
			}
			if rest[length-1].Offset > rest[0].Offset {
				m.runs = append(m.runs, rest[:length])
			}
			rest = rest[length:]
		}
	}
}

// continues leaves alone the accesses whose neighbours belong to other lanes, as a stencil's do.
func (m *merger) continues(run []field, next field) bool {
	first, last := run[0], run[len(run)-1]
	longest := m.Model.LineBytes
	if form := first.Shape; !form.Varying {
		longest = min(longest, max(form.Stride, -form.Stride))
	}
	step := first.Size
	if first.Instruction.Opcode() == llvm.Load {
		step *= 1 + m.Model.MaxSkippedScalars
	}
	distance := next.Offset - first.Offset
	return next.Size == first.Size && distance%first.Size == 0 && distance >= 0 && distance <= longest-first.Size && next.Offset-last.Offset <= step
}

func rowOf(run []field) llvm.Type {
	return run[0].Value().Type().Vector(int((run[len(run)-1].Offset-run[0].Offset)/run[0].Size) + 1)
}

func merge(b llvm.Builder, run []field) {
	first, byPosition := run[0], func(a, b field) int { return a.position - b.position }
	place := func(f field) int { return int((f.Offset - first.Offset) / f.Size) }
	element, alignment := first.Value().Type(), first.Instruction.Alignment()
	row := rowOf(run)
	addressAt := func(anchor field, operand int) llvm.Value {
		b.Before(anchor.Instruction)
		b.Locate(anchor.Instruction)
		return b.Advance(anchor.Instruction.Operand(operand), b.Int64(first.Offset-anchor.Offset))
	}
	if first.Instruction.Opcode() == llvm.Store {
		address, aggregate := addressAt(slices.MaxFunc(run, byPosition), 1), row.Poison()
		for _, f := range run {
			aggregate = b.With(aggregate, b.Cast(llvm.BitCast, f.Value(), element), place(f))
		}
		b.Store(aggregate, address).SetAlignment(alignment)
	} else {
		aggregate := b.Load(row, addressAt(slices.MinFunc(run, byPosition), 0))
		aggregate.SetAlignment(alignment)
		for _, f := range run {
			f.Instruction.ReplaceUses(b.Cast(llvm.BitCast, b.Extract(aggregate, place(f)), f.Value().Type()))
		}
	}
	for _, f := range run {
		f.Instruction.Erase()
	}
}
