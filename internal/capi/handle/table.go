// Package handle gives Go values addresses that a C program can hold.
//
// The ICD loader reads a handle's first word before Brood sees the call, so a handle is a slot of
// memory that is never unmapped and always holds the dispatch pointer. All else is kept on Go's
// side and found by the slot's position, so that no address from the host is ever read.
package handle

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"brood/internal/host/headroom"
)

const (
	slotBytes = unsafe.Sizeof(uintptr(0))
	// chunkSlots are made usable at a time. They fill whole pages of every size in use.
	chunkSlots = 1 << 13
	// objectBytes is about what the object behind a handle takes.
	objectBytes = 1 << 10
	// quarantine is how many slots must die after one before it is reused, so that a handle used
	// soon after its release gives an error rather than another object.
	quarantine = 1 << 12
)

// ErrExhausted says that every slot of a table is in use.
var ErrExhausted = errors.New("too many objects are alive; release some")

// Table is a set of handles. It is safe for concurrent use, and looking up takes no lock.
type Table struct {
	dispatch uintptr
	slots    []uintptr
	chunks   []atomic.Pointer[chunk]

	mutex sync.Mutex
	used  int
	dead  []int // oldest first
}

type chunk [chunkSlots]atomic.Pointer[any]

// NewTable reserves addresses for at least capacity handles. Memory is taken as they are used.
func NewTable(dispatch uintptr, capacity int) (*Table, error) {
	chunks := (capacity + chunkSlots - 1) / chunkSlots
	capacity = chunks * chunkSlots
	region, err := unix.MmapPtr(-1, 0, nil, uintptr(capacity)*slotBytes, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("reserving addresses for handles: %w", err)
	}
	return &Table{
		dispatch: dispatch,
		slots:    unsafe.Slice((*uintptr)(region), capacity),
		chunks:   make([]atomic.Pointer[chunk], chunks),
	}, nil
}

// Add returns a new handle for the value in a cell, which must not change while the handle lives.
func (t *Table) Add(cell *any) (unsafe.Pointer, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	index, err := t.take()
	if err != nil {
		return nil, err
	}
	t.entry(index).Store(cell)
	return unsafe.Pointer(&t.slots[index]), nil
}

// Get returns the value of a live handle, and nil for any other address.
func (t *Table) Get(handle unsafe.Pointer) any {
	index, ok := t.index(handle)
	if !ok {
		return nil
	}
	if cell := t.entry(index).Load(); cell != nil {
		return *cell
	}
	return nil
}

// Remove ends a handle, if it is alive. Its first word stays as it is.
func (t *Table) Remove(handle unsafe.Pointer) {
	if index, ok := t.index(handle); ok && t.entry(index).Swap(nil) != nil {
		t.mutex.Lock()
		t.dead = append(t.dead, index)
		t.mutex.Unlock()
	}
}

func (t *Table) take() (int, error) {
	full := t.used == len(t.slots)
	if len(t.dead) > quarantine || full && len(t.dead) > 0 {
		index := t.dead[0]
		t.dead = t.dead[1:]
		return index, nil
	}
	if full {
		return 0, ErrExhausted
	}
	index := t.used
	if index%chunkSlots == 0 {
		if err := headroom.Check(chunkSlots * objectBytes); err != nil {
			return 0, err
		}
		pages := unsafe.Slice((*byte)(unsafe.Pointer(&t.slots[index])), chunkSlots*slotBytes)
		if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_WRITE); err != nil {
			return 0, fmt.Errorf("allocating handles: %w", err)
		}
		t.chunks[index/chunkSlots].Store(new(chunk))
	}
	t.slots[index] = t.dispatch
	t.used++
	return index, nil
}

func (t *Table) index(handle unsafe.Pointer) (int, bool) {
	offset := uintptr(handle) - uintptr(unsafe.Pointer(unsafe.SliceData(t.slots)))
	index := offset / slotBytes
	return int(index), offset%slotBytes == 0 && index < uintptr(len(t.slots)) && t.chunks[index/chunkSlots].Load() != nil
}

func (t *Table) entry(index int) *atomic.Pointer[any] {
	return &t.chunks[index/chunkSlots].Load()[index%chunkSlots]
}
