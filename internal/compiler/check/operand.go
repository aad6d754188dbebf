package check

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/checking"
)

const eventBytes, eventTimesBytes = 8, 16

// guardOperands checks the memory that the runtime accesses for a call. The call then does without it.
func (c *checker) guardOperands(call llvm.Value) {
	switch familyOf(call) {
	case portable.EnqueueFunction:
		c.guardEvents(call, 3)
	case "enqueue_marker":
		c.guardEvents(call, 1)
	case "capture_event_profiling_info":
		isBad := c.checkPart(&part{addressAt: 2, bytes: c.Int64(eventTimesBytes), deed: checking.Writes}, call, call, llvm.Value{})
		c.clearOperands(call, isBad, 1) // which names what is wanted
	}
}

// guardEvents takes the place of a wait list's length, which the list and the new event follow. Either may be null.
func (c *checker) guardEvents(call llvm.Value, countAt int) {
	guard := func(p part, others ...int) {
		if address := call.Operand(p.addressAt); address != address.Type().Zero() {
			c.Before(call)
			c.clearOperands(call, c.checkPart(&p, call, call, c.isNonzero(address)), append(others, p.addressAt)...)
		}
	}
	c.Before(call)
	listBytes := c.Mul(c.Resize(call.Operand(countAt), c.word, false), c.Int64(eventBytes))
	guard(part{addressAt: countAt + 1, bytes: listBytes, deed: checking.Reads}, countAt)
	guard(part{addressAt: countAt + 2, bytes: c.Int64(eventBytes), deed: checking.Writes})
}

func (c *checker) clearOperands(call, condition llvm.Value, places ...int) {
	for _, at := range places {
		call.SetOperand(at, c.Select(condition, call.Operand(at).Type().Zero(), call.Operand(at)))
	}
}
