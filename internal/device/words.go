package device

import (
	"errors"
	"fmt"

	"brood/internal/quantity"
)

// What all devices say alike. Each text follows the name of a kernel or a child.

// The reasons why a child does not run.
var (
	ErrEventFailed   = errors.New("did not run, because an event in its wait list was set to an error")
	ErrEventNeverSet = errors.New("waits for an event that nothing can complete; call set_user_event_status on every user event in a wait list")
)

const noDefaultQueue = "the context has no default device queue; create a queue with " +
	"CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE before launching the kernel"

// NoDefaultQueueAdvice is for a kernel that enqueued on the null queue.
const NoDefaultQueueAdvice = "could not enqueue a child, because " + noDefaultQueue

// FullQueueAdvice is for a kernel that ran out of the given room for device queues.
func FullQueueAdvice(bytes uint64) string {
	return "was refused a child launch or an event, because " + fullQueue(bytes)
}

func fullQueue(bytes uint64) string {
	return fmt.Sprintf("pending launches and live events fill all %s that device queues can use; "+
		"enqueue fewer at once, and release events", quantity.Bytes(bytes))
}

// FullPrintfAdvice is for a kernel that ran out of the given room for printf.
func FullPrintfAdvice(bytes uint64) string {
	return fmt.Sprintf("lost output, because printf's buffer of %s was full; print less in one launch", quantity.Bytes(bytes))
}
