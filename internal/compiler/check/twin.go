package check

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// chooseTwins finds the private variables whose shadows can be kept in a twin. Any other counts as written.
func (c *checker) chooseTwins() {
	c.twins = map[llvm.Value]llvm.Value{}
	variables, kin := rewrite.VariablesOf(c.kernel), map[llvm.Value][]llvm.Value{}
	for _, variable := range variables {
		if others, isInSight := c.mingledWith(variable); isInSight {
			c.twins[variable], kin[variable] = llvm.Value{}, others
		}
	}
	for before := -1; before != len(c.twins); {
		before = len(c.twins)
		for _, variable := range variables {
			if !c.allHaveTwins(kin[variable]) {
				delete(c.twins, variable)
			}
		}
	}
}

func (c *checker) allHaveTwins(roots []llvm.Value) bool {
	return !slices.ContainsFunc(roots, func(root llvm.Value) bool { _, found := c.twins[root]; return !found })
}

// mingledWith lists the roots of the pointers that may lead to a variable, unless its address gets out of sight.
func (c *checker) mingledWith(variable llvm.Value) (roots []llvm.Value, isInSight bool) {
	seen := map[llvm.Value]bool{}
	for pending := []llvm.Value{variable}; len(pending) > 0; pending = pending[1:] {
		for _, user := range pending[0].Users() {
			switch sources := sourcesOf(user); {
			case seen[user], user.Opcode() == llvm.ICmp:
			case len(sources) > 0:
				if seen[user], pending = true, append(pending, user); len(sources) > 1 {
					roots = append(roots, c.rootsOf(user)...)
				}
			case partsOf(c.Builder, c.layout, user) == nil, user.Opcode() == llvm.Store && user.Operand(0) == pending[0]:
				return nil, false
			}
		}
	}
	return roots, true
}

func (c *checker) hasTwin(pointer llvm.Value) bool {
	roots := c.rootsOf(pointer)
	return len(roots) > 0 && c.allHaveTwins(roots)
}

// twinOf repeats on a variable's twin the way in which a pointer is derived from the variable.
func (c *checker) twinOf(pointer llvm.Value) llvm.Value {
	twin := c.twins[pointer]
	switch {
	case !twin.IsNil():
		return twin
	case isMarker(pointer):
		return pointer.Type().Zero()
	case pointer.Opcode() == llvm.Phi:
		return c.mirrorPhi(pointer, pointer.Type(), c.twins, c.twinOf)
	case pointer.Opcode() == llvm.Alloca:
		c.Before(c.kernel.Entry().First())
		twin = c.Insert(pointer.Clone())
		c.Before(c.start)
		fill(c.Builder, twin, c.Context.Int(8).Zero(), c.Int64(variableBytes(pointer))).ParameterAttributes(0).SetInt("align", twin.Alignment())
	default:
		operands := pointer.Operands()
		for i, operand := range operands {
			if isPointer(operand) {
				operands[i] = c.twinOf(operand)
			}
		}
		c.after(pointer)
		twin = c.Insert(pointer.Clone())
		for i, operand := range operands {
			twin.SetOperand(i, operand)
		}
	}
	c.twins[pointer] = twin
	return twin
}

func (c *checker) mayBeLocal(pointer llvm.Value) bool {
	return slices.ContainsFunc(c.rootsOf(pointer), func(root llvm.Value) bool { return c.isLocal(root) || isLookedUp(root) && c.hasLocalMemory() })
}

func (c *checker) hasLocalMemory() bool {
	for global := range c.module.Globals() {
		if c.isLocal(global) {
			return true
		}
	}
	return slices.ContainsFunc(c.kernel.Parameters(), c.isLocal)
}

func (c *checker) hasShadowMemory(pointer llvm.Value) bool {
	return c.hasTwin(pointer) || c.mayBeLocal(pointer)
}

// shadowMemory returns, before an instruction, whether an address has a shadow and where that is.
func (c *checker) shadowMemory(address, before llvm.Value) (exists, place llvm.Value) {
	exists = c.Context.Int(1).AllOnes()
	if c.hasTwin(address) {
		place = c.twinOf(address)
		c.Before(before)
		return exists, place
	}
	if c.Before(before); !c.mayBeLocal(address) {
		return exists.Type().Zero(), address.Type().Zero()
	}
	if slices.ContainsFunc(c.rootsOf(address), func(root llvm.Value) bool { return !c.isLocal(root) }) {
		exists = c.isNonzero(c.query("__brood_is_local", c.Context.Int(32), address))
	}
	return exists, c.Advance(c.unwrittenOrigin, c.bitsOf(address))
}

func (c *checker) loadShadow(a *access, t llvm.Type) llvm.Value {
	exists, place := c.shadowMemory(a.address(0), a.instruction)
	return c.handOut(a.stretch, c.valueWhen(exists, func() llvm.Value {
		shadow := c.Load(t, place)
		shadow.SetAlignment(a.instruction.Alignment())
		return shadow
	}))
}
