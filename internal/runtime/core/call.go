package core

import "brood/internal/host/rescue"

// Call makes a command of a function, which runs on a goroutine of its own and so may block.
// Without a function, the command only takes its place in the queue.
func (q *Queue) Call(function func(), after []*Event) (*Event, error) {
	if function == nil {
		return q.enqueue(command{}, after)
	}
	return q.enqueue(command{work: call(function)}, after)
}

type call func()

func (c call) start(e *Event) (ended bool, err error) {
	go func() { e.finish(rescue.Call(c)) }()
	return false, nil
}
