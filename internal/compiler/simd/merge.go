package simd

import (
	"cmp"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// mostSkipped is how many scalars a merged load may read between two that are wanted.
const mostSkipped = 3

// MergeNeighbours makes one access of those that a work-item makes to neighbouring scalars, such as the
// fields of a struct, which the lanes can then do as rows. It reports whether it changed the function,
// which must then be analysed again.
func MergeNeighbours(shapes *shape.Analysis) bool {
	function := shapes.Graph.Nodes[0].Block.Function()
	m := merger{Builder: function.Type().Context().NewBuilder(), shapes: shapes, layout: function.Module().Layout()}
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

// origin is an address but for a constant: base + scale * extension(index).
type origin struct {
	base, index llvm.Value
	scale       int64
	extension   llvm.Opcode
}

// field is a plain access to a scalar.
type field struct {
	instruction, pointer llvm.Value
	origin               origin
	offset, size         int64
	position             int
}

func (f field) overlaps(other field) bool {
	return f.offset < other.offset+other.size && other.offset < f.offset+f.size
}

// merger moves loads up to the first of their run, and stores down to the last. Accesses from
// different origins may touch the same memory, so no store passes one, and no load passes such a store.
type merger struct {
	llvm.Builder
	shapes *shape.Analysis
	layout llvm.Layout
	// loads may still be joined by later ones, which must keep clear of what has been written since.
	loads, written []field
	// stores have one origin, and do not overlap.
	stores []field
	seen   int
	runs   [][]field
}

func (m *merger) visit(instruction llvm.Value) {
	f, ok := m.field(instruction)
	if !ok {
		if touchesMemory(instruction) {
			m.closeAll()
		}
		return
	}
	if len(m.stores) > 0 && (m.stores[0].origin != f.origin || slices.ContainsFunc(m.stores, f.overlaps)) {
		m.close(&m.stores)
	}
	if instruction.Opcode() == llvm.Store {
		m.stores = append(m.stores, f)
		if len(m.loads) > 0 {
			m.written = append(m.written, f)
		}
		return
	}
	if slices.ContainsFunc(m.written, func(store field) bool { return store.origin != f.origin || store.overlaps(f) }) {
		m.closeLoads()
	}
	m.loads = append(m.loads, f)
}

func touchesMemory(instruction llvm.Value) bool {
	switch instruction.Opcode() {
	case llvm.Call:
		_, pure := vectorForms[instruction.IntrinsicName()]
		return !pure
	case llvm.Load, llvm.Store, llvm.AtomicRMW, llvm.AtomicCmpXchg, llvm.Fence:
		return true
	default:
		return false
	}
}

func (m *merger) field(instruction llvm.Value) (f field, ok bool) {
	var t llvm.Type
	switch instruction.Opcode() {
	case llvm.Load:
		f.pointer, t = instruction.Operand(0), instruction.Type()
	case llvm.Store:
		f.pointer, t = instruction.Operand(1), instruction.Operand(0).Type()
	default:
		return f, false
	}
	m.seen++
	f.instruction, f.size, f.position = instruction, m.layout.Size(t), m.seen
	f.origin, f.offset = m.split(f.pointer)
	return f, !instruction.IsVolatile() && instruction.Ordering() == llvm.NotAtomic
}

// split takes the constants out of an address.
func (m *merger) split(pointer llvm.Value) (from origin, offset int64) {
	for ; pointer.Opcode() == llvm.GetElementPtr && pointer.OperandCount() == 2; pointer = pointer.Operand(0) {
		index, scale := pointer.Operand(1), m.layout.Size(pointer.SourceType())
		if constant, ok := index.Int(); ok {
			offset += constant * scale
			continue
		}
		if !from.index.IsNil() || index.Type().Kind() != llvm.IntegerKind || index.Type().Bits() != 64 {
			break
		}
		var constant int64
		from.index, from.extension, constant = splitIndex(index)
		from.scale, offset = scale, offset+constant*scale
	}
	from.base = pointer
	return from, offset
}

func splitIndex(index llvm.Value) (rest llvm.Value, extension llvm.Opcode, constant int64) {
	if opcode := index.Opcode(); opcode == llvm.SExt || opcode == llvm.ZExt {
		if extension = opcode; opcode == llvm.ZExt && index.IsNonNegative() {
			extension = llvm.SExt
		}
		index = index.Operand(0)
	}
	switch opcode := index.Opcode(); {
	case opcode == llvm.Or && index.IsDisjoint():
	case opcode == llvm.Add && (extension == llvm.NotInstruction || extension == llvm.SExt && index.HasNoSignedWrap()):
	default:
		return index, extension, 0
	}
	if constant, ok := index.Operand(1).Int(); ok && (constant >= 0 || index.Opcode() == llvm.Add) {
		return index.Operand(0), extension, constant
	}
	return index, extension, 0
}

func (m *merger) closeAll() {
	m.closeLoads()
	m.close(&m.stores)
}

func (m *merger) closeLoads() {
	m.close(&m.loads)
	m.written = nil
}

// close cuts some loads, or some stores, into runs.
func (m *merger) close(fields *[]field) {
	var origins []origin
	byOrigin := map[origin][]field{}
	for _, f := range *fields {
		if !m.isScalar(f) {
			continue
		}
		if byOrigin[f.origin] == nil {
			origins = append(origins, f.origin)
		}
		byOrigin[f.origin] = append(byOrigin[f.origin], f)
	}
	*fields = nil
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

func (f field) value() llvm.Value {
	if f.instruction.Opcode() == llvm.Store {
		return f.instruction.Operand(0)
	}
	return f.instruction
}

func (m *merger) isScalar(f field) bool {
	t := f.value().Type()
	kind := t.Kind()
	return (kind == llvm.IntegerKind || kind == llvm.FloatKind || kind == llvm.DoubleKind) && int64(m.layout.Bits(t)) == 8*f.size && f.size <= 8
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
