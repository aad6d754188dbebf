package check

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// stretch is some straight code that will run only if a condition holds. Stretches may nest. Its values are
// freeze instructions, which only mark places and hold operands.
type stretch struct {
	// begin has the condition.
	begin, end llvm.Value
	// results follow the end. Each is its operand if the stretch has run, and else zero.
	results []llvm.Value
}

// when builds a stretch.
func (c *checker) when(condition llvm.Value, build func()) *stretch {
	s := &stretch{begin: c.Freeze(condition)}
	build()
	s.end = c.Freeze(c.Int64(0))
	c.stretches = append(c.stretches, s)
	return s
}

// valueWhen builds a stretch, and returns its result.
func (c *checker) valueWhen(condition llvm.Value, build func() llvm.Value) llvm.Value {
	var value llvm.Value
	s := c.when(condition, func() { value = build() })
	s.results = append(s.results, c.Freeze(value))
	return s.results[0]
}

// handOut makes a value of a finished stretch known after it.
func (c *checker) handOut(s *stretch, value llvm.Value) llvm.Value {
	c.Before(s.end.Next())
	s.results = append(s.results, c.Freeze(value))
	return s.results[len(s.results)-1]
}

// branchAroundStretches goes backwards, so that each split moves few instructions.
func (c *checker) branchAroundStretches() {
	byMark := map[llvm.Value]*stretch{}
	for _, s := range c.stretches {
		if isConstant(s.begin.Operand(0), -1) {
			s.dissolve()
		} else {
			byMark[s.begin], byMark[s.end] = s, s
		}
	}
	marks := slices.DeleteFunc(slices.Collect(c.kernel.Instructions()), func(mark llvm.Value) bool { return byMark[mark] == nil })
	exits := map[*stretch]llvm.Value{}
	for _, mark := range slices.Backward(marks) {
		s, head := byMark[mark], mark.Block()
		tail := rewrite.SplitBefore(c.Builder, mark, "")
		c.Locate(mark)
		if mark == s.end {
			c.Jump(tail)
			exits[s] = head.Terminator()
			mark.Erase()
			continue
		}
		last := exits[s].Block()
		rest := last.Successors()[0]
		c.Branch(mark.Operand(0), tail, rest)
		mark.Erase()
		for _, result := range s.results {
			c.Before(rest.First())
			merged := c.Phi(result.Type())
			merged.AddIncoming(result.Operand(0), last)
			merged.AddIncoming(result.Type().Zero(), head)
			result.Replace(merged)
		}
	}
}

func (s *stretch) dissolve() {
	for _, result := range s.results {
		result.Replace(result.Operand(0))
	}
	s.begin.Erase()
	s.end.Erase()
}
