package check

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
)

// The shadow of a value has a bit set for each of its bits that may depend on memory that nothing has written.
// The rules are those of MemorySanitizer: exact for moves and bitwise logic, and rough for arithmetic.
type shadows struct {
	// suspects has the values whose shadows may not be zero, each with some of the objects that may be to blame.
	suspects map[llvm.Value][]int
	shadowOf map[llvm.Value]llvm.Value
	// twins has the private variables whose accesses are all in sight, and pointers into them, with their shadows' addresses.
	twins map[llvm.Value]llvm.Value
}

// maxBlamed is how many variables a finding may name.
const maxBlamed = 3

func (c *checker) findSuspects(instructions []llvm.Value) {
	c.suspects, c.shadowOf = map[llvm.Value][]int{}, map[llvm.Value]llvm.Value{}
	var pending []llvm.Value
	blame := func(value llvm.Value, objects ...int) {
		blamed := c.suspects[value]
		for _, object := range objects {
			if len(blamed) <= maxBlamed && !slices.Contains(blamed, object) {
				blamed = append(blamed, object)
			}
		}
		if len(blamed) > len(c.suspects[value]) {
			c.suspects[value], pending = blamed, append(pending, value)
		}
	}
	for _, instruction := range instructions {
		if isMarker(instruction) {
			blame(instruction, c.objectOf(instruction))
		}
	}
	for _, a := range c.accesses {
		if len(a.results) > 0 && !isAggregate(a.instruction.Type()) && c.hasShadowMemory(a.address(0)) {
			blame(a.results[0], c.objectsAt(a.address(0))...)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, user := range pending[0].Users() {
			if passesShadowOn(user) {
				blame(user, c.suspects[pending[0]]...)
			}
		}
	}
}

func (c *checker) objectsAt(address llvm.Value) (objects []int) {
	for _, root := range c.rootsOf(address) {
		objects = append(objects, c.objectOf(root))
	}
	return objects
}

// passesShadowOn is false for the built-ins that may well ignore an argument, such as all values but one of a broadcast.
func passesShadowOn(user llvm.Value) bool {
	if kind := user.Type().Kind(); kind == llvm.VoidKind || isAggregate(user.Type()) {
		return false
	}
	switch user.Opcode() {
	case llvm.Load, llvm.AtomicRMW:
		return false
	case llvm.Call:
		family := familyOf(user)
		return !slices.ContainsFunc([]string{"select", "shuffle", "_group_", "_pipe", "_event", "enqueue", "printf"}, func(word string) bool { return strings.Contains(family, word) })
	default:
		return true
	}
}

func (c *checker) shadowType(t llvm.Type) llvm.Type {
	if t.Kind() == llvm.VectorKind {
		return c.shadowType(t.Element()).Vector(t.Len())
	}
	return c.Context.Int(c.layout.Bits(t))
}

func (c *checker) shadow(value llvm.Value) llvm.Value {
	t := c.shadowType(value.Type())
	shadow, found := c.shadowOf[value]
	switch {
	case found:
		return shadow
	case c.suspects[value] == nil:
		return t.Zero()
	case isMarker(value):
		return t.AllOnes()
	case c.loads[value] != nil:
		shadow = c.loadShadow(c.loads[value], t)
	case value.Opcode() == llvm.Phi:
		return c.mirrorPhi(value, t, c.shadowOf, c.shadow)
	default:
		operands := value.Operands()
		if value.Opcode() == llvm.Call {
			operands = slices.DeleteFunc(value.Arguments(), func(argument llvm.Value) bool { return c.suspects[argument] == nil })
		}
		for i, operand := range operands {
			operands[i] = c.shadow(operand)
		}
		c.after(value)
		shadow = c.propagate(value, t, operands)
	}
	c.shadowOf[value] = shadow
	return shadow
}

// mirrorPhi makes a phi of what its operands map to. The memo has it before they are asked for.
func (c *checker) mirrorPhi(phi llvm.Value, t llvm.Type, memo map[llvm.Value]llvm.Value, mapping func(llvm.Value) llvm.Value) llvm.Value {
	c.Before(phi)
	mirror := c.Phi(t)
	memo[phi] = mirror
	for i, operand := range phi.Operands() {
		mirror.AddIncoming(mapping(operand), phi.IncomingBlock(i))
	}
	return mirror
}

// propagate computes an instruction's shadow, of type t, from those of its operands.
func (c *checker) propagate(value llvm.Value, t llvm.Type, s []llvm.Value) llvm.Value {
	switch opcode := value.Opcode(); opcode {
	case llvm.And, llvm.Or: // a written 0, or 1, decides the bit
		x, y := c.Freeze(value.Operand(0)), c.Freeze(value.Operand(1))
		if opcode == llvm.Or {
			x, y = c.Not(x), c.Not(y)
		}
		return c.Or(c.And(s[0], c.Or(s[1], y)), c.And(x, s[1]))
	case llvm.Xor, llvm.Add, llvm.Sub, llvm.FAdd, llvm.FSub, llvm.FMul, llvm.FDiv:
		return c.Or(s[0], s[1])
	case llvm.Shl, llvm.LShr, llvm.AShr:
		return c.Or(c.Freeze(c.Binary(opcode, s[0], value.Operand(1))), c.smear(s[1], t))
	case llvm.Trunc, llvm.ZExt, llvm.SExt, llvm.BitCast:
		return c.Cast(opcode, s[0], t)
	case llvm.FNeg, llvm.Freeze:
		return s[0]
	case llvm.Select:
		return c.Or(c.Select(c.Freeze(value.Operand(0)), s[1], s[2]), c.smear(s[0], t))
	case llvm.ExtractElement:
		return c.Or(c.ExtractElement(s[0], value.Operand(1)), c.smear(s[1], t))
	case llvm.InsertElement:
		return c.InsertElement(s[0], s[1], value.Operand(2))
	case llvm.ShuffleVector:
		mask, kept := value.ShuffleMask(), make([]int, t.Len())
		for i := range mask {
			if kept[i] = i; mask[i] < 0 {
				kept[i] = len(mask)
			}
		}
		return c.Shuffle(c.Shuffle(s[0], s[1], mask), t.Zero(), kept)
	default:
		shadow := t.Zero()
		for _, operand := range s {
			shadow = c.Or(shadow, c.smear(operand, t))
		}
		return shadow
	}
}

// smear sets all bits of each element of t for which a shadow has any. Only vectors of one length keep their elements apart.
func (c *checker) smear(shadow llvm.Value, t llvm.Type) llvm.Value {
	if shadow.Type().Len() == t.Len() {
		return c.Cast(llvm.SExt, c.isNonzero(shadow), t)
	}
	return c.Select(c.hasAny(shadow), t.AllOnes(), t.Zero())
}

func (c *checker) hasAny(shadow llvm.Value) llvm.Value {
	if shadow.Type().Kind() != llvm.VectorKind {
		return c.isNonzero(shadow)
	}
	all := c.Extract(shadow, 0)
	for i := 1; i < shadow.Type().Len(); i++ {
		all = c.Or(all, c.Extract(shadow, i))
	}
	return c.isNonzero(all)
}
