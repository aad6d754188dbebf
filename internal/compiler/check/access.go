package check

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/checking"
)

// access is an instruction that reads or writes memory. It lies in a stretch of its own.
type access struct {
	instruction llvm.Value
	*stretch
	// parts has two for a copy, of which the first writes.
	parts []part
}

// part is what an access does at one address.
type part struct {
	addressAt int
	bytes     llvm.Value
	deed      checking.Deed
	// alignment is 0 unless a vector is accessed.
	alignment int64
	site      int64
	// cannotRace is set if that is known before the run.
	cannotRace bool
}

func (a *access) address(part int) llvm.Value { return a.instruction.Operand(a.parts[part].addressAt) }

func partsOf(b llvm.Builder, layout llvm.Layout, instruction llvm.Value) []part {
	if strings.HasPrefix(instruction.IntrinsicName(), "llvm.mem") {
		parts := []part{{addressAt: 0, bytes: instruction.Operand(2), deed: checking.Writes}}
		if isPointer(instruction.Operand(1)) {
			parts = append(parts, part{addressAt: 1, bytes: instruction.Operand(2), deed: checking.Reads})
		}
		return parts
	}
	operands, isAccess := rewrite.AccessOf(instruction)
	if !isAccess {
		return nil
	}
	t := operands.Value.Type()
	p := part{addressAt: operands.AddressAt, bytes: b.Int64(layout.Size(t)), deed: checking.Updates}
	if instruction.Opcode() == llvm.Load {
		p.deed = checking.Reads
	} else if instruction.Opcode() == llvm.Store {
		p.deed = checking.Writes
	}
	if t.Kind() == llvm.VectorKind {
		p.bytes = b.Int64(int64(t.Len()) * layout.Size(t.Element()))
		if instruction.Alignment() > layout.Size(t.Element()) {
			p.alignment = instruction.Alignment()
		}
	}
	return []part{p}
}

// enclose puts an access into a stretch, whose condition guard will give.
func (c *checker) enclose(instruction llvm.Value) {
	parts := partsOf(c.Builder, c.layout, instruction)
	if parts == nil {
		return
	}
	a := &access{instruction: instruction, parts: parts}
	c.Before(instruction)
	a.stretch = c.when(c.Context.Int(1).AllOnes(), func() { c.Before(instruction.Next()) })
	if instruction.HasUsers() {
		result := c.handOut(a.stretch, instruction.Type().Poison())
		instruction.ReplaceUses(result)
		result.SetOperand(0, instruction)
		c.loads[result] = a
	}
	c.accesses = append(c.accesses, a)
}

// guard skips and reports an access that leaves its object, may not write it, or is misaligned.
func (c *checker) guard(a *access) {
	isGood := c.Context.Int(1).AllOnes()
	for i := range a.parts {
		p := &a.parts[i]
		if !p.bytes.IsConstant() {
			p.bytes = a.instruction.Operand(2)
		}
		isGood = c.And(isGood, c.Not(c.checkPart(p, a.instruction, a.begin, llvm.Value{})))
	}
	if !isGood.IsConstant() {
		isGood = rewrite.Likely(c.Builder, isGood)
	}
	a.begin.SetOperand(0, isGood)
}

// checkPart gives a part of an instruction its site, and reports it just before another if it is bad. The proviso may be nil.
func (c *checker) checkPart(p *part, instruction, before, proviso llvm.Value) (isBad llvm.Value) {
	address := instruction.Operand(p.addressAt)
	o, roots := c.originOf(address), c.rootsOf(address)
	site := checking.Site{Deed: p.deed, Alignment: p.alignment}
	if site.Bytes, _ = p.bytes.Int(); len(roots) == 1 && c.objectOf(roots[0]) > 0 {
		site.Objects = []int{c.objectOf(roots[0])}
	}
	p.site = c.site(instruction, site)

	c.Before(before)
	bytes, room := c.Resize(p.bytes, c.word, false), o[writableField]
	if p.deed == checking.Reads {
		room = o[bytesField]
	}
	isBad = c.ICmp(llvm.UGE, o[offsetField], c.countPlaces(room, bytes))
	if p.alignment > 0 {
		place := o[offsetField] // a variable may lie better than it must
		if slices.ContainsFunc(roots, func(root llvm.Value) bool { return !c.isPrivate(root) && !c.isLocal(root) }) {
			place = c.bitsOf(address)
		}
		isBad = c.Or(isBad, c.isNonzero(c.And(place, c.Int64(p.alignment-1))))
	}
	if site.Bytes == 0 {
		isBad = c.And(isBad, c.isNonzero(bytes))
	}
	if !proviso.IsNil() {
		isBad = c.And(isBad, proviso)
	}
	c.report(isBad, p.site, o[identityField], o[offsetField], o[bytesField])
	return isBad
}

// countPlaces is at how many offsets some bytes fit into some room.
func (c *checker) countPlaces(room, bytes llvm.Value) llvm.Value {
	beyond := c.Sub(bytes, c.Int64(1))
	if room.IsConstant() && bytes.IsConstant() {
		return c.Select(c.ICmp(llvm.UGT, room, beyond), c.Sub(room, beyond), c.Int64(0))
	}
	return c.IntrinsicOn("llvm.usub.sat", room, beyond)
}

// narrowVectorAccesses undoes Clang's way with v.x, which reads all of v and may write all of it back. Other work-items
// may own the other components.
func (c *checker) narrowVectorAccesses() {
	var dead []llvm.Value
	for load := range c.kernel.Instructions() {
		if load.Opcode() != llvm.Load || load.Type().Kind() != llvm.VectorKind || len(load.Users()) != 1 {
			continue
		}
		user, vector, element := load.OnlyUser(), load.Operand(0), load.Type().Element()
		if user != load.Next() || load.IsVolatile() {
			continue
		}
		switch store := user.Next(); {
		case user.Opcode() == llvm.ExtractElement:
			c.Before(user)
			user.ReplaceUses(c.Load(element, c.Index(element, vector, user.Operand(1))))
			dead = append(dead, user, load)
		case user.Opcode() == llvm.InsertElement && len(user.Users()) == 1 && store.Opcode() == llvm.Store && store.Operand(0) == user && store.Operand(1) == vector:
			c.Before(store)
			c.Store(user.Operand(1), c.Index(element, vector, user.Operand(2)))
			dead = append(dead, store, user, load)
		}
	}
	for _, instruction := range dead {
		instruction.Erase()
	}
}
