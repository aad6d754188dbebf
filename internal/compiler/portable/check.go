package portable

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"brood/internal/compiler/llvm"
)

// Check reports everything that would keep code from being generated for a linked program.
// Functions that no kernel can reach do not count.
func Check(module llvm.Module, isBuiltIn func(name string) bool) error {
	c := checker{isBuiltIn: isBuiltIn, finished: map[llvm.Value]bool{}}
	kernels := Kernels(module)
	for _, kernel := range kernels {
		if size := RequiredSubGroupSize(kernel); !slices.Contains([]uint64{0, 8, 16, 32}, size) {
			c.report("kernel '%s' requires sub-groups of %d items: ask for 8, 16 or 32", kernel.Name(), size)
		}
	}
	for _, global := range Reach(append(kernels, Variables(module)...), nil) {
		switch {
		case global.IsFunction():
			c.checkCalls(global, nil)
		case global.IsDeclaration():
			c.report("undefined variable '%s': define it, or link the program that does", global.Name())
		}
	}
	return errors.Join(c.faults...)
}

type checker struct {
	isBuiltIn func(string) bool
	finished  map[llvm.Value]bool
	faults    []error
}

func (c *checker) report(format string, arguments ...any) { c.add(fmt.Errorf(format, arguments...)) }

func (c *checker) add(fault error) {
	if !slices.ContainsFunc(c.faults, func(known error) bool { return known.Error() == fault.Error() }) {
		c.faults = append(c.faults, fault)
	}
}

// checkCalls walks the calls below a function, to which the chain of callers led.
func (c *checker) checkCalls(function llvm.Value, callers []llvm.Value) {
	if c.finished[function] {
		return
	}
	callers = append(callers, function)
	for instruction := range function.Instructions() {
		if instruction.Opcode() == llvm.Alloca && (instruction.Block() != function.Entry() || !instruction.Operand(0).IsConstant()) {
			c.report("'%s' allocates private memory at run time: use an array of a fixed size", SourceName(function))
		}
		if instruction.Opcode() == llvm.Alloca {
			c.checkPrivateSize(function, instruction)
		}
		if opcode := instruction.Opcode(); opcode != llvm.Call && opcode != llvm.CallBr || !c.checkCallee(function, instruction) {
			continue
		}
		if start := slices.Index(callers, instruction.Callee()); start >= 0 {
			c.add(recursionOf(callers[start:], instruction))
		} else {
			c.checkCalls(instruction.Callee(), callers)
		}
	}
	c.finished[function] = true
}

// maxPrivateBytes keeps the size of a work-group's frame far from overflowing.
const maxPrivateBytes = 1 << 30

func (c *checker) checkPrivateSize(function, variable llvm.Value) {
	count, _ := variable.Operand(0).Int()
	high, bytes := bits.Mul64(uint64(count), uint64(function.Module().Layout().Size(variable.AllocatedType())))
	if high != 0 || bytes > maxPrivateBytes {
		c.report("'%s' has a private variable of %d bytes, and the limit is %d: use a buffer", SourceName(function), bytes, maxPrivateBytes)
	}
}

// checkCallee reports whether a call goes to a function of the program.
func (c *checker) checkCallee(caller, call llvm.Value) bool {
	callee := call.Callee()
	switch {
	case !callee.IsFunction():
		c.report("'%s' has inline assembly or an indirect call, which Brood does not support", SourceName(caller))
	case callee.IsDeclaration():
		if !strings.HasPrefix(callee.Name(), "llvm.") && !c.isBuiltIn(callee.Name()) {
			c.report("undefined function '%s', called by '%s': define it, or link the program that does",
				SourceName(callee), SourceName(caller))
		}
	case callee.ContentType() != call.CalledSignature():
		c.report("'%s' calls '%s' through a declaration that does not match its definition", SourceName(caller), SourceName(callee))
	default:
		return true
	}
	return false
}

// Demangling knows neither address spaces nor OpenCL's names for types.
var (
	openCLWords = strings.NewReplacer(" AS1", " global", " AS2", " constant", " AS3", " local", " AS4", "", "unsigned ", "u")
	vectorWidth = regexp.MustCompile(` __vector\((\d+)\)`)
)

// SourceName is a function's name as its author knows it. What follows a dot is the compiler's:
// it tells a block from the function that holds it, or one static function from another.
func SourceName(function llvm.Value) string {
	symbol, _, _ := strings.Cut(strings.TrimPrefix(function.Name(), BodyPrefix), ".")
	return vectorWidth.ReplaceAllString(openCLWords.Replace(demangle.Filter(symbol)), "$1")
}
