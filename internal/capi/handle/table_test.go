package handle

import (
	"errors"
	"sync"
	"testing"
	"unsafe"
)

const dispatch = 0xd15ba7c4

func newTable(t *testing.T, capacity int) *Table {
	t.Helper()
	table, err := NewTable(dispatch, capacity)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func add(t *testing.T, table *Table, value any) unsafe.Pointer {
	t.Helper()
	handle, err := table.Add(&value)
	if err != nil {
		t.Error(err)
	}
	return handle
}

func TestDeadHandleKeepsItsDispatchPointerAndHasNoValue(t *testing.T) {
	table := newTable(t, 1)
	handle := add(t, table, "queue")
	if got := table.Get(handle); got != "queue" {
		t.Errorf("live handle gives %v", got)
	}
	table.Remove(handle)
	table.Remove(handle)
	if got := table.Get(handle); got != nil || len(table.dead) != 1 {
		t.Errorf("dead handle gives %v, with %d slots free", got, len(table.dead))
	}
	if got := *(*uintptr)(handle); got != dispatch {
		t.Errorf("first word is %#x", got)
	}
}

func TestOtherAddressesHaveNoValue(t *testing.T) {
	table := newTable(t, 2*chunkSlots)
	handle := add(t, table, 1)
	for name, address := range map[string]unsafe.Pointer{
		"null":          nil,
		"misaligned":    unsafe.Add(handle, 1),
		"unused slot":   unsafe.Add(handle, slotBytes),
		"unused chunk":  unsafe.Add(handle, chunkSlots*slotBytes),
		"another table": add(t, newTable(t, 1), 2),
	} {
		if got := table.Get(address); got != nil {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestSlotsAreReusedLateAndOldestFirst(t *testing.T) {
	table := newTable(t, 2*chunkSlots)
	var history []unsafe.Pointer
	for i := range 3 * quarantine {
		handle := add(t, table, i)
		table.Remove(handle)
		history = append(history, handle)
		if reused := i - quarantine - 1; reused >= 0 && handle != history[reused] {
			t.Fatalf("handle %d is not the oldest dead one", i)
		}
	}
	if table.used != quarantine+1 {
		t.Errorf("%d slots were used", table.used)
	}
}

func TestFullTableRefusesUntilAHandleDies(t *testing.T) {
	table := newTable(t, chunkSlots)
	var last unsafe.Pointer
	for i := range chunkSlots {
		last = add(t, table, i)
	}
	if _, err := table.Add(new(any)); !errors.Is(err, ErrExhausted) {
		t.Errorf("full table gives %v", err)
	}
	table.Remove(last)
	if add(t, table, "again") != last {
		t.Error("the dead slot was not reused")
	}
}

func TestThreadsSeeTheirOwnValues(t *testing.T) {
	table := newTable(t, 2*chunkSlots)
	var threads sync.WaitGroup
	for thread := range 8 {
		threads.Go(func() {
			for i := range quarantine {
				value := [2]int{thread, i}
				handle := add(t, table, value)
				if got := table.Get(handle); got != value {
					t.Errorf("got %v, want %v", got, value)
				}
				table.Remove(handle)
			}
		})
	}
	threads.Wait()
}
