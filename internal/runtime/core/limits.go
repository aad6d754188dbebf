package core

import (
	"brood/internal/contract/program"
	"brood/internal/host/headroom"
	"brood/internal/quantity"
)

// These bound what a host can make Go's heap hold. They are listed in docs/limits.md.
const (
	MaxSourceBytes   = 64 << 20 // with the headers that are given as programs
	MaxOptionBytes   = 1 << 20
	maxBinaryBytes   = 1 << 30
	maxArgumentBytes = 16 << 20
)

const (
	// heapCopies is how many copies of a source or a binary may be alive at once, garbage included.
	heapCopies = 4
	// objectBytes is about what a memory object takes beside its contents.
	objectBytes = 16 << 10
)

// CheckSourceSize reports whether a program of that many bytes can be held and compiled.
func CheckSourceSize(bytes uint64) error {
	if bytes > MaxSourceBytes {
		return refuse(ErrOutOfResources, "the source is over the limit of %s; split the program, and pass data in buffers", quantity.Bytes(MaxSourceBytes))
	}
	return headroom.Check(heapCopies * bytes)
}

func checkRequestSize(request *program.Request) error {
	var options string
	var bytes int
	if link := request.Link; link != nil {
		options = link.Options
		for _, module := range link.Modules {
			bytes += len(module)
		}
		if err := headroom.Check(heapCopies * uint64(bytes)); err != nil {
			return err
		}
	}
	if compile := request.Compile; compile != nil {
		options, bytes = compile.Options, len(compile.Source)
		for _, header := range compile.Headers {
			bytes += len(header)
		}
		if err := CheckSourceSize(uint64(bytes)); err != nil {
			return err
		}
	}
	if len(options) > MaxOptionBytes {
		return refuse(ErrInvalidOptions, "they are over the limit of %s; put definitions in the source", quantity.Bytes(MaxOptionBytes))
	}
	return nil
}
