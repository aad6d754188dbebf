package core

import (
	"sync/atomic"
	"time"

	"brood/internal/host/headroom"
)

const (
	// maxBacklog bounds the unfinished commands of one queue, each of which takes about commandBytes.
	maxBacklog   = 1 << 20
	commandBytes = 1 << 10
	// backlogStep is how many commands are admitted between looks at the backlog.
	backlogStep = 1 << 12
	// backlogPatience is how long a full queue gets to end a command.
	backlogPatience = time.Second
)

// backlog counts a queue's unfinished commands, and slows down a host that is far ahead of its device.
type backlog struct {
	admitted, allowed atomic.Int64
	_                 [64]byte // the host writes those above, and the device's workers the one below
	ended             atomic.Int64
}

func (b *backlog) admit(commands int64) error {
	number := b.admitted.Add(commands)
	if number <= b.allowed.Load()+backlogStep {
		return nil
	}
	err := b.makeRoom(number, commands)
	if err != nil {
		b.admitted.Add(-commands)
	}
	return err
}

func (b *backlog) makeRoom(number, commands int64) error {
	for start := time.Now(); number-b.ended.Load() > maxBacklog; time.Sleep(time.Millisecond) {
		if time.Since(start) > backlogPatience {
			return refuse(ErrOutOfResources, "the queue has its limit of %d unfinished commands, and none is ending; wait for them first", maxBacklog)
		}
	}
	if err := headroom.Check(uint64(max(commands, backlogStep)) * commandBytes); err != nil {
		return err
	}
	b.allowed.Store(min(number, b.ended.Load()+maxBacklog-backlogStep))
	return nil
}
