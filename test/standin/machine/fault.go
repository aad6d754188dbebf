package machine

import "fmt"

// FaultKind is the class of a fault, as the driver tells them apart.
type FaultKind uint8

// The kinds of fault.
const (
	IllegalAddress FaultKind = iota
	MisalignedAddress
	WrongAddressSpace
	IllegalInstruction
	Trap
	// Deadlock is when the threads of a block all wait for each other. Hardware would hang.
	Deadlock
)

// FaultError is what ends a grid early.
type FaultError struct {
	Kind    FaultKind
	Message string
}

func (f *FaultError) Error() string { return f.Message }

// fault unwinds to Grid.Step.
func (w *warp) fault(kind FaultKind, lane int, format string, arguments ...any) {
	kernel := w.block.grid.kernel
	panic(&FaultError{kind, fmt.Sprintf("%s, line %d of its PTX, block %v, thread %d: %s",
		kernel.Name, kernel.code[w.at].line, w.block.id, w.index*WarpSize+lane, fmt.Sprintf(format, arguments...))})
}

// loadError unwinds to Load.
type loadError struct{ error }

func refuse(format string, arguments ...any) { panic(loadError{fmt.Errorf(format, arguments...)}) }
