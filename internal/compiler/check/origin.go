package check

import (
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/contract/abi"
)

// origin is what is known at run time of the object that a pointer was made from. All but the last are words.
type origin [5]llvm.Value

const (
	// offsetField is how far the pointer is from the object's start.
	offsetField = iota
	bytesField
	writableField
	// identityField is the object's index in the table or, if the runtime has found it, its address.
	identityField
	isWatchedField
)

func opcodeOf(value llvm.Value) llvm.Opcode {
	if value.IsConstantExpression() {
		return value.ConstantOpcode()
	}
	return value.Opcode()
}

// sourcesOf lists the pointers from which one is derived. A root has none.
func sourcesOf(pointer llvm.Value) []llvm.Value {
	switch opcodeOf(pointer) {
	case llvm.GetElementPtr, llvm.BitCast, llvm.AddrSpaceCast:
		return pointer.Operands()[:1]
	case llvm.Select:
		return pointer.Operands()[1:]
	case llvm.Phi:
		return pointer.Operands()
	default:
		return nil
	}
}

// rootsOf lists the roots that a pointer may be derived from.
func (c *checker) rootsOf(pointer llvm.Value) []llvm.Value {
	for len(sourcesOf(pointer)) == 1 {
		pointer = sourcesOf(pointer)[0]
	}
	roots, found := c.roots[pointer]
	seen := map[llvm.Value]bool{}
	for pending := []llvm.Value{pointer}; !found && len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !seen[next] {
			seen[next] = true
			if pending = append(pending, sourcesOf(next)...); len(sourcesOf(next)) == 0 && !isMarker(next) {
				roots = append(roots, next)
			}
		}
	}
	c.roots[pointer] = roots
	return roots
}

func (c *checker) isLocal(root llvm.Value) bool {
	return root.IsGlobalVariable() && root.Section() == attribute.LocalSection ||
		root.IsParameter() && attribute.Has(c.kernel.ParameterAttributes(c.indexOf(root)), attribute.Local)
}

// isCaptures reports whether a root is the parameter that has a block's captures.
func (c *checker) isCaptures(root llvm.Value) bool {
	return root.IsParameter() && c.isBlock() && !c.isLocal(root)
}

func (c *checker) isPrivate(root llvm.Value) bool {
	return root.Opcode() == llvm.Alloca || c.isCaptures(root) || root.IsParameter() && c.kernel.ParameterAttributes(c.indexOf(root)).Has("byval")
}

// isLookedUp reports whether only the runtime can tell the object of a root.
func isLookedUp(root llvm.Value) bool {
	return root.Opcode() != llvm.Alloca && !root.IsParameter() && !root.IsGlobalVariable() && root != root.Type().Zero() && !root.IsUndefined() && !isMarker(root)
}

func (c *checker) originOf(pointer llvm.Value) origin {
	o, found := c.origins[pointer]
	if found {
		return o
	}
	switch sources := sourcesOf(pointer); {
	case len(sources) == 0:
		c.after(pointer)
		o = c.originOfRoot(pointer)
	case pointer.Opcode() == llvm.Phi:
		return c.originOfPhi(pointer)
	case pointer.Opcode() == llvm.Select:
		yes, no := c.originOf(sources[0]), c.originOf(sources[1])
		c.after(pointer)
		for i := range o {
			o[i] = c.Select(pointer.Operand(0), yes[i], no[i])
		}
	default:
		if o = c.originOf(sources[0]); opcodeOf(pointer) == llvm.GetElementPtr {
			c.after(pointer)
			o[offsetField] = c.Add(o[offsetField], displacement(c.Builder, c.layout, pointer))
		}
	}
	c.origins[pointer] = o
	return o
}

func (c *checker) originOfPhi(phi llvm.Value) (o origin) {
	c.Before(phi)
	for i, field := range c.fixedOrigin(0, 0, 0, false) {
		o[i] = c.Phi(field.Type())
	}
	c.origins[phi] = o
	for i, source := range phi.Operands() {
		for j, field := range c.originOf(source) {
			o[j].AddIncoming(field, phi.IncomingBlock(i))
		}
	}
	return o
}

// displacement is how many bytes a getelementptr adds.
func displacement(b llvm.Builder, layout llvm.Layout, address llvm.Value) llvm.Value {
	sum, t := b.Int64(0), address.SourceType()
	for i, index := range address.Operands()[1:] {
		if field, _ := index.Int(); i > 0 && t.Kind() == llvm.StructKind {
			sum, t = b.Add(sum, b.Int64(layout.Offset(t, int(field)))), t.Member(int(field))
			continue
		}
		if i > 0 {
			t = t.Element()
		}
		sum = b.Add(sum, b.Mul(b.Resize(index, sum.Type(), true), b.Int64(layout.Size(t))))
	}
	return sum
}

func (c *checker) fixedOrigin(object int, bytes, writable int64, isWatched bool) origin {
	o := origin{c.Int64(0), c.Int64(bytes), c.Int64(writable), c.Int64(int64(object)), c.Context.Int(1).Zero()}
	if isWatched {
		o[isWatchedField] = c.Context.Int(1).AllOnes()
	}
	return o
}

func (c *checker) originOfRoot(root llvm.Value) origin {
	object := c.objectOf(root)
	switch {
	case isLookedUp(root):
		return c.lookUp(root)
	case root.Opcode() == llvm.Alloca:
		return c.fixedOrigin(object, variableBytes(root), variableBytes(root), false)
	case root.IsGlobalVariable() && root.IsReadOnly():
		return c.fixedOrigin(object, c.layout.Size(root.ContentType()), 0, false)
	case root.IsGlobalVariable():
		return c.fixedOrigin(object, c.layout.Size(root.ContentType()), c.layout.Size(root.ContentType()), true)
	case !root.IsParameter():
		return c.fixedOrigin(0, 0, 0, false)
	case c.isPrivate(root):
		attributes := c.kernel.ParameterAttributes(c.indexOf(root))
		bytes := attributes.Int("dereferenceable")
		if attributes.Has("byval") {
			bytes = c.layout.Size(attributes.Type("byval"))
		}
		return c.fixedOrigin(object, bytes, bytes, false)
	}
	arguments := c.query(attribute.ArgumentsQuery, root.Type())
	o := c.readObject(c.Advance(arguments, c.Int64(abi.ObjectOffset(c.argumentBytes, c.indexOf(root)))), root)
	if o[identityField] = c.Int64(int64(object)); c.isLocal(root) {
		o[offsetField], o[isWatchedField] = c.Int64(0), c.Context.Int(1).AllOnes()
	}
	return o
}

// lookUp has the runtime find the object of a pointer that comes from memory or from a number.
func (c *checker) lookUp(pointer llvm.Value) origin {
	c.LooksUp = true
	isCaptured := int64(0)
	if load := c.loads[pointer]; load != nil && slices.ContainsFunc(c.rootsOf(load.address(0)), c.isCaptures) {
		isCaptured = 1
	}
	object := c.query("brood_check_find", pointer.Type(), c.state, c.bitsOf(pointer), c.Int64(isCaptured))
	object.Callee().Attributes().SetText(attribute.KeepsUniform, "")
	return c.readObject(object, pointer)
}

func (c *checker) readObject(object, pointer llvm.Value) origin {
	field := func(offset int64) llvm.Value { return c.Load(c.word, c.Advance(object, c.Int64(offset))) }
	start := field(abi.ObjectStart)
	return origin{c.Sub(c.bitsOf(pointer), start), field(abi.ObjectBytes), field(abi.ObjectWritableBytes), start, c.isNonzero(field(abi.ObjectIsWatched))}
}
