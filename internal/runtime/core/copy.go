package core

import (
	"errors"

	"brood/internal/contract/program"
	"brood/internal/device"
)

// These move bytes between the host and the memory of devices. None touches the gaps of a box,
// which another command may be writing. A slice of the host's starts at the first byte of its box.

func readMemory(memory device.Memory, offset uint64, into []byte) error {
	if remote, ok := memory.(device.Remote); ok {
		return fromDevice("reading a buffer", remote.Read(offset, into))
	}
	return withMapped(memory, offset, uint64(len(into)), program.ReadOnly, func(bytes []byte) { mirror(into, bytes) })
}

func writeMemory(memory device.Memory, offset uint64, from []byte) error {
	if remote, ok := memory.(device.Remote); ok {
		return fromDevice("writing a buffer", remote.Write(offset, from))
	}
	return withMapped(memory, offset, uint64(len(from)), program.WriteOnly, func(bytes []byte) { mirror(bytes, from) })
}

func copyWithin(to device.Memory, toOffset uint64, from device.Memory, fromOffset, size uint64) (err error) {
	if remote, ok := to.(device.Remote); ok {
		return fromDevice("copying a buffer", remote.Copy(toOffset, from, fromOffset, size))
	}
	mapErr := withMapped(from, fromOffset, size, program.ReadOnly, func(bytes []byte) { err = writeMemory(to, toOffset, bytes) })
	return errors.Join(mapErr, err)
}

func readBox(memory device.Memory, source box, into []byte, target box) error {
	if !source.hasGaps() && !target.hasGaps() {
		return readMemory(memory, source.offset, into[:target.size])
	}
	if remote, ok := memory.(device.Remote); ok {
		return fromDevice("reading a buffer", eachPlane(remote.ReadRows, source, into, target))
	}
	return withMapped(memory, source.offset, source.size, program.ReadOnly, func(bytes []byte) { copyRows(into, target, bytes, source) })
}

func writeBox(memory device.Memory, target box, from []byte, source box) error {
	if !source.hasGaps() && !target.hasGaps() {
		return writeMemory(memory, target.offset, from[:source.size])
	}
	if remote, ok := memory.(device.Remote); ok {
		return fromDevice("writing a buffer", eachPlane(remote.WriteRows, target, from, source))
	}
	return withMapped(memory, target.offset, target.size, program.ReadWrite, func(bytes []byte) { copyRows(bytes, target, from, source) })
}

func eachPlane(move func(offset, pitch uint64, host device.Rows) error, inMemory box, host []byte, inHost box) error {
	for there, here := range planes(inMemory, inHost) {
		rows := device.Rows{Bytes: host[here.offset-inHost.offset:][:here.size], Width: here.region[0], Pitch: here.rowPitch, Count: here.rows()}
		if err := move(there.offset, there.rowPitch, rows); err != nil {
			return err
		}
	}
	return nil
}

// copyBox copies between the memory of any two devices.
func copyBox(to device.Memory, target box, from device.Memory, source box) (err error) {
	_, toIsRemote := to.(device.Remote)
	_, fromIsRemote := from.(device.Remote)
	var mapErr error
	switch {
	case !fromIsRemote:
		mapErr = withMapped(from, source.offset, source.size, program.ReadOnly, func(bytes []byte) { err = writeBox(to, target, bytes, source) })
	case !toIsRemote:
		mapErr = withMapped(to, target.offset, target.size, program.ReadWrite, func(bytes []byte) { err = readBox(from, source, bytes, target) })
	default:
		packed := source.packed()
		mapErr = withMapped(from, 0, packed.size, program.NoAccess, func(staging []byte) {
			if err = readBox(from, source, staging, packed); err == nil {
				err = writeBox(to, target, staging, packed)
			}
		})
	}
	return errors.Join(mapErr, err)
}

func copyRows(to []byte, target box, from []byte, source box) {
	for i := range source.rows() {
		copy(to[target.row(i):], from[source.row(i):][:source.region[0]])
	}
}

func withMapped(memory device.Memory, offset, size uint64, access program.Access, use func(bytes []byte)) error {
	if size == 0 {
		return nil
	}
	bytes, err := memory.Map(offset, size, access)
	if err != nil {
		return fromDevice("mapping a buffer", err)
	}
	use(bytes)
	if err := memory.Unmap(offset, bytes, access); err != nil {
		return fromDevice("unmapping a buffer", err)
	}
	return nil
}

// mirror copies between two views of a range, unless they are the same memory.
func mirror(to, from []byte) {
	if len(to) == 0 || &to[0] == &from[0] {
		return
	}
	// Go copies a mebibyte or more past the caches, but a kernel or the host is about to use these bytes.
	const maxCachedBytes, cachedPiece = 8 << 20, 512 << 10
	piece := len(to)
	if piece <= maxCachedBytes {
		piece = cachedPiece
	}
	spread(len(to), func(start, end int) {
		for ; start < end; start += piece {
			copy(to[start:min(start+piece, end)], from[start:])
		}
	})
}
