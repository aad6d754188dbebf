package core

import (
	"strings"
	"testing"

	"brood/internal/contract/program"
)

// The bench finds a view that is left on the device.
func TestFailedUnmapGivesTheViewBack(t *testing.T) {
	b := newBench(t)
	buffer, gate := b.buffer("abcd"), b.context.NewUserEvent()
	view, _, err := b.queue.Map(buffer, 0, 4, program.ReadWrite, nil)
	check(err)
	unmapped := must(b.queue.Unmap(buffer, &view[0], []*Event{gate}))
	check(gate.Resolve(ErrInvalidValue))
	expectError(t, unmapped.Wait(), ErrCommandFailed)
}

func TestFailedMapClaimsNothingAndWritesNothingBack(t *testing.T) {
	b := newBench(t)
	buffer, gate := b.buffer("abcd"), b.context.NewUserEvent()
	view, mapped, err := b.queue.Map(buffer, 0, 4, program.ReadWrite, []*Event{gate})
	check(err)
	check(gate.Resolve(ErrInvalidValue))
	expectError(t, mapped.Wait(), ErrCommandFailed)
	again, _, err := b.queue.Map(buffer, 1, 2, program.ReadWrite, nil)
	check(err)
	must(b.queue.Unmap(buffer, &again[0], nil))
	must(b.queue.Unmap(buffer, &view[0], nil))
	b.expectContents(buffer, "abcd")
}

func TestReleasedSubBufferEndsItsClaims(t *testing.T) {
	b := newBench(t)
	whole := b.buffer(strings.Repeat("x", 32))
	part := must(whole.NewSubBuffer(16, 16))
	_, _, err := b.queue.Map(part, 0, 16, program.WriteOnly, nil)
	check(err)
	_, _, err = b.queue.Map(whole, 0, 17, program.WriteOnly, nil)
	expectError(t, err, ErrInvalidOperation)
	part.Release()
	_, _, err = b.queue.Map(whole, 0, 17, program.WriteOnly, nil)
	check(err)
}

func TestEitherUnmapAtOneAddressWritesBack(t *testing.T) {
	for _, accesses := range [][]program.Access{{program.ReadOnly, program.ReadWrite}, {program.ReadWrite, program.ReadOnly}} {
		b, host := newBench(t), []byte("ab")
		buffer := must(b.context.NewBuffer(2, BufferOptions{Host: host}))
		for _, access := range accesses {
			_, _, err := b.queue.Map(buffer, 0, 2, access, nil)
			check(err)
		}
		for _, written := range []string{"cd", "ef"} {
			copy(host, written)
			must(b.queue.Unmap(buffer, &host[0], nil))
			b.expectContents(buffer, written)
		}
		buffer.Release()
	}
}
