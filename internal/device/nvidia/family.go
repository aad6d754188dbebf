package nvidia

import (
	"encoding/binary"

	"brood/internal/device"
	"brood/internal/device/nvidia/cuda"
	"brood/internal/device/nvidia/native"
	"brood/internal/device/nvidia/wave"
)

// family is a flight that may have children. Package wave plans its rounds, and this runs them.
type family struct {
	*flight
	plan       *wave.Family
	queues     *queueMemory
	nextSerial uint64
}

func (f *flight) runFamily(queues *queueMemory) error {
	if queues.staleEvents {
		if err := f.stream.BeginClear(queues.address+native.FailedParentsOffset, native.TimesOffset-native.FailedParentsOffset); err != nil {
			return fromDriver("clear the events", err)
		}
	}
	queues.staleEvents, f.context.QueueMemory = true, queues.address
	y := family{flight: f, plan: wave.NewFamily(f.kernel.module.blocks, queues.address), queues: queues, nextSerial: 1}
	if err := y.runRounds(); err != nil {
		return err
	}
	queues.staleEvents = y.nextSerial > 1
	var err error
	f.result.Children, err = y.plan.Result()
	return err
}

func (y *family) runRounds() error {
	y.result.Started = device.Now()
	err := y.runRound(func() error { return y.kernel.begin(y.stream, y.launch, y.context) })
	y.result.Ended = device.Now()
	for err == nil {
		round := y.plan.NextRound(y.queues.table)
		if err = y.store(round.Stores); err != nil || len(round.Grids) == 0 {
			break
		}
		err = y.runRound(func() error { return y.beginChildren(round) })
	}
	return err
}

func (y *family) store(stores []wave.Store) error {
	for _, store := range stores {
		times := binary.NativeEndian.AppendUint64(nil, uint64(store.Times[0]))
		if err := y.stream.Write(store.Address, binary.NativeEndian.AppendUint64(times, uint64(store.Times[1]))); err != nil {
			return fromDriver("store a child's profile", err)
		}
	}
	return nil
}

func (y *family) beginChildren(round wave.Round) error {
	table, module, maxGrid := y.queues.tableAddress(), y.kernel.module, uint64(y.session.gpu.MaxGrid[0])
	if err := y.stream.BeginWrite(table, y.queues.table[:round.Bytes]); err != nil {
		return fromDriver("send children to the GPU", err)
	}
	for _, grid := range round.Grids {
		w := grid.Wave
		w.Context, w.Children, w.Starts = y.context, table+w.Children, table+w.Starts
		for ; w.FirstGroup < grid.Groups; w.FirstGroup += maxGrid {
			shape := cuda.Shape{
				Grid:  [3]uint32{uint32(min(grid.Groups-w.FirstGroup, maxGrid)), 1, 1},
				Block: [3]uint32{grid.Threads, 1, 1}, SharedBytes: grid.LocalBytes,
			}
			if err := y.stream.Launch(module.functions[grid.Block], shape, native.Bytes(&w), nil, nil); err != nil {
				return fromDriver("launch child "+module.blocks[grid.Block].Name, err)
			}
		}
	}
	return nil
}

// runRound empties the logs, runs some grids, and gives what they logged to the plan.
func (y *family) runRound(begin func() error) error {
	q := y.queues
	room := q.commandBytes - min(y.plan.PendingBytes(), q.commandBytes)
	empty := native.QueueHeader{Commands: native.Log{Limit: room}, NextSerial: y.nextSerial, SerialLimit: y.nextSerial + native.EventSlots}
	copy(q.newHeader, native.Bytes(&empty))
	outcome := wave.Outcome{Started: device.Now()}
	if err := y.stream.BeginWrite(q.address, q.newHeader); err != nil {
		return fromDriver("empty the device queue", err)
	}
	if err := begin(); err != nil {
		return err
	}
	if err := y.glance(); err != nil {
		return fromDriver("run", err)
	}
	outcome.Ended = device.Now()

	header := native.Decode[native.QueueHeader](q.header)
	y.nextSerial = min(header.NextSerial, empty.SerialLimit)
	if header.HasFailedParents != 0 {
		var err error
		if outcome.FailedParents, err = y.takeFailedParents(); err != nil {
			return fromDriver("read the device queue", err)
		}
	}
	noteBytes := min(header.Notes, native.MaxNotes) * uint64(native.Size[native.Note]())
	return y.withLog(q.commands, native.CommandsOffset, min(header.Commands.Bytes(), room), func(commands []byte) error {
		return y.withLog(q.notes, native.NotesOffset, noteBytes, func(notes []byte) error {
			outcome.Commands, outcome.Notes = commands, notes
			return y.plan.EndRound(outcome)
		})
	})
}

// takeFailedParents reads their bits, and clears them for the next round.
func (y *family) takeFailedParents() ([]byte, error) {
	bits, address := make([]byte, native.MaxRoundChildren/8), y.queues.address+native.FailedParentsOffset
	if err := y.stream.Read(bits, address); err != nil {
		return nil, err
	}
	return bits, y.stream.BeginClear(address, uint64(len(bits)))
}

// glance waits for the round, and for the header and the start of each log.
func (y *family) glance() error {
	q := y.queues
	if err := y.stream.BeginRead(q.header, q.address); err != nil {
		return err
	}
	if err := y.stream.BeginRead(q.notes, q.address+native.NotesOffset); err != nil {
		return err
	}
	// The table follows the commands, so even the smallest queue has this much to read.
	if err := y.stream.BeginRead(q.commands, q.address+native.CommandsOffset); err != nil {
		return err
	}
	return y.stream.Wait()
}

// withLog lends the whole of a log, which it fetches if the glance did not cover it.
func (y *family) withLog(glance []byte, offset, size uint64, use func(log []byte) error) error {
	if size <= uint64(len(glance)) {
		return use(glance[:size])
	}
	log, err := hostMemory(size)
	if err != nil {
		return err
	}
	defer freeHostMemory(log)
	if err := y.stream.Read(log, y.queues.address+offset); err != nil {
		return fromDriver("read the device queue", err)
	}
	return use(log)
}
