package brood

import "brood/internal/contract/checking"

// CheckLevel says which mistakes are sought in the kernels that run on the CPU.
type CheckLevel = checking.Level

// The levels, other than the zero value, which leaves it to BROOD_CHECK.
const (
	// CheckBounds finds accesses outside their objects.
	CheckBounds = checking.Bounds
	// CheckAll also finds races, reads of what nothing has written, and the misuse of barriers, events and reservations.
	CheckAll = checking.Full
)

// CheckError is wrapped by the error of a launch in which mistakes were found. Its field Findings lists them.
type CheckError = checking.Error

// Finding is all the mistakes of one Kind on one Line of a File, with their Count.
type Finding = checking.Finding
