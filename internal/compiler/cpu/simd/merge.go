package simd

import (
	"cmp"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// mostSkipped is how many scalars a merged load may read between two that are wanted.
const mostSkipped = 3

// MergeNeighbours makes one access of those that a work-item makes to neighbouring scalars, such as the
// fields of a struct, which the lanes can then do as rows. It reports whether it changed the function,
// which must then be analysed again.
func MergeNeighbours(shapes *shape.Analysis, options Options) bool {
	function := shapes.Graph.Nodes[0].Block.Function()
	m := merger{Options: options, Builder: function.Type().Context().NewBuilder(), shapes: shapes, layout: function.Module().Layout()}
	defer m.Dispose()
	for _, node := range shapes.Graph.Nodes {
		for instruction := range node.Block.Instructions() {
			m.visit(instruction)
		}
		m.closeAll()
	}
	for _, run := range m.runs {
		m.merge(run)
	}
	return len(m.runs) > 0
}

// field is a plain load or store.
type field struct {
	instruction, pointer llvm.Value
	origin               origin
	offset, size         int64
	storage              Storage
	position             int
}

func fieldOf(layout llvm.Layout, instruction llvm.Value) (f field, ok bool) {
	access, ok := rewrite.AccessOf(instruction)
	if !ok || !rewrite.IsPlain(instruction) {
		return f, false
	}
	f.instruction, f.pointer, f.size = instruction, access.Address, layout.Size(access.Value.Type())
	f.origin, f.offset = splitAddress(layout, f.pointer)
	return f, true
}

// value is read anew, as merging other runs may replace it.
func (f field) value() llvm.Value {
	access, _ := rewrite.AccessOf(f.instruction)
	return access.Value
}

func (f field) isScalar(layout llvm.Layout) bool {
	t := f.value().Type()
	kind := t.Kind()
	return (kind == llvm.IntegerKind || kind == llvm.FloatKind || kind == llvm.DoubleKind) && int64(layout.Bits(t)) == 8*f.size && f.size <= 8
}

// mayTouch reports whether two accesses of a work-item can be to the same byte.
func (f field) mayTouch(other field) bool {
	if f.origin == other.origin {
		return f.offset < other.offset+other.size && other.offset < f.offset+f.size
	}
	return f.storage == other.storage || f.storage == Unknown || other.storage == Unknown
}

// mostPending bounds the accesses that each new one is compared with.
const mostPending = 256

// merger moves loads up to the first of their run, and stores down to the last. Runs end where an
// access would pass another that it may touch.
type merger struct {
	Options
	llvm.Builder
	shapes *shape.Analysis
	layout llvm.Layout
	// loads may still be joined by later ones, which must keep clear of what has been written since.
	loads, written, stores []field
	seen                   int
	runs                   [][]field
}

func (m *merger) visit(instruction llvm.Value) {
	f, ok := fieldOf(m.layout, instruction)
	if !ok && touchesMemory(instruction) || len(m.loads)+len(m.written) > mostPending {
		m.closeAll()
	}
	if !ok {
		return
	}
	m.seen++
	f.position, f.storage = m.seen, m.Storage(f.pointer)
	m.stores = m.closeWhere(m.stores, f.mayTouch)
	if instruction.Opcode() == llvm.Store {
		m.stores, m.written = append(m.stores, f), append(m.written, f)
		return
	}
	written := m.lastWritten(f)
	m.loads = m.closeWhere(m.loads, func(load field) bool { return load.origin == f.origin && load.position < written })
	m.loads = append(m.loads, f)
}

// lastWritten returns the latest position to which a store that a load may touch can have moved.
func (m *merger) lastWritten(load field) (position int) {
	touched := map[origin]bool{}
	for _, store := range m.written {
		if touched[store.origin] || load.mayTouch(store) {
			touched[store.origin], position = true, store.position
		}
	}
	return position
}

func touchesMemory(instruction llvm.Value) bool {
	_, isAccess := rewrite.AccessOf(instruction)
	_, isPure := vectorForms[instruction.IntrinsicName()]
	return isAccess || instruction.Opcode() == llvm.Fence || instruction.Opcode() == llvm.Call && !isPure
}

func (m *merger) closeAll() {
	m.close(m.loads)
	m.close(m.stores)
	m.loads, m.written, m.stores = nil, nil, nil
}

// closeWhere closes the accesses from each origin at which one passes a test, and returns the others.
func (m *merger) closeWhere(fields []field, test func(field) bool) []field {
	for index := slices.IndexFunc(fields, test); index >= 0; index = slices.IndexFunc(fields, test) {
		from := fields[index].origin
		m.close(slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.origin != from }))
		fields = slices.DeleteFunc(fields, func(f field) bool { return f.origin == from })
	}
	return fields
}

// close cuts some loads, or some stores, into runs.
func (m *merger) close(fields []field) {
	var origins []origin
	byOrigin := map[origin][]field{}
	for _, f := range fields {
		if !f.isScalar(m.layout) {
			continue
		}
		if byOrigin[f.origin] == nil {
			origins = append(origins, f.origin)
		}
		byOrigin[f.origin] = append(byOrigin[f.origin], f)
	}
	for _, from := range origins {
		rest := byOrigin[from]
		slices.SortStableFunc(rest, func(a, b field) int { return cmp.Compare(a.offset, b.offset) })
		for len(rest) > 0 {
			length := 1
			for length < len(rest) && m.continues(rest[:length], rest[length]) {
				length++
			}
			if rest[length-1].offset > rest[0].offset {
				m.runs = append(m.runs, rest[:length])
			}
			rest = rest[length:]
		}
	}
}

// continues leaves alone the accesses whose neighbours belong to other lanes, as a stencil's do.
func (m *merger) continues(run []field, next field) bool {
	first, last := run[0], run[len(run)-1]
	longest := int64(longestRow)
	if form := m.shapes.Of(first.pointer); !form.Varying {
		longest = min(longest, max(form.Stride, -form.Stride))
	}
	step := first.size
	if first.instruction.Opcode() == llvm.Load {
		step *= 1 + mostSkipped
	}
	distance := next.offset - first.offset
	return next.size == first.size && distance%first.size == 0 && distance >= 0 && distance <= longest-first.size && next.offset-last.offset <= step
}

func (m *merger) merge(run []field) {
	first, byPosition := run[0], func(a, b field) int { return a.position - b.position }
	place := func(f field) int { return int((f.offset - first.offset) / f.size) }
	element, alignment := first.value().Type(), first.instruction.Alignment()
	row := element.Vector(place(run[len(run)-1]) + 1)
	addressAt := func(anchor field, operand int) llvm.Value {
		m.Before(anchor.instruction)
		m.Locate(anchor.instruction)
		return m.Advance(anchor.instruction.Operand(operand), m.Int64(first.offset-anchor.offset))
	}
	if first.instruction.Opcode() == llvm.Store {
		address, whole := addressAt(slices.MaxFunc(run, byPosition), 1), row.Poison()
		for _, f := range run {
			whole = m.With(whole, m.Cast(llvm.BitCast, f.value(), element), place(f))
		}
		m.Store(whole, address).SetAlignment(alignment)
	} else {
		whole := m.Load(row, addressAt(slices.MinFunc(run, byPosition), 0))
		whole.SetAlignment(alignment)
		for _, f := range run {
			f.instruction.ReplaceUses(m.Cast(llvm.BitCast, m.Extract(whole, place(f)), f.value().Type()))
		}
	}
	for _, f := range run {
		f.instruction.Erase()
	}
}
