package capi

// #include <string.h>
// #include "opencl.h"
import "C"

import (
	"math"
	"slices"
	"unsafe"
)

// reply gives the host the value of a query, its size, or both.
func reply(bytes []byte, capacity C.size_t, value unsafe.Pointer, size *C.size_t) {
	if value != nil {
		require(capacity >= C.size_t(len(bytes)), C.CL_INVALID_VALUE)
		copy(unsafe.Slice((*byte)(value), len(bytes)), bytes)
	}
	store(size, C.size_t(len(bytes)))
}

// unknownQuery ends a query for a name that the spec does not list.
func unknownQuery() []byte {
	refuse(C.CL_INVALID_VALUE)
	return nil
}

// bytesOf lays values out as a C array.
func bytesOf[T any](values ...T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

func text(s string) []byte { return append([]byte(s), 0) }

func boolean(isTrue bool) []byte { return bytesOf(C.cl_bool(flagIf(isTrue, C.CL_TRUE))) }

func flagIf(condition bool, flag C.cl_bitfield) C.cl_bitfield {
	if condition {
		return flag
	}
	return 0
}

// hostBytes views the host's memory, which must exist.
func hostBytes(address unsafe.Pointer, size C.size_t, invalid C.cl_int) []byte {
	require(address != nil && size <= math.MaxInt64 && uintptr(size) <= ^uintptr(address), invalid)
	return unsafe.Slice((*byte)(address), size)
}

// hostText views an optional C string, or its first bytes if it has more.
func hostText(text *C.char, limit uint64) []byte {
	if text == nil {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(text)), C.strnlen(text, C.size_t(limit)))
}

// list views a C array, whose count must be zero exactly when it is absent.
func list[T any](first *T, count C.cl_uint, invalid C.cl_int) []T {
	require((first == nil) == (count == 0), invalid)
	return unsafe.Slice(first, count)
}

// nonEmptyList is list for an array that must be there.
func nonEmptyList[T any](first *T, count C.cl_uint) []T {
	require(count > 0, C.CL_INVALID_VALUE)
	return list(first, count, C.CL_INVALID_VALUE)
}

// sizes views an optional array of size_t, which has 64 bits wherever Brood runs.
func sizes(first *C.size_t, count C.cl_uint) []uint64 {
	if first == nil {
		return nil
	}
	return unsafe.Slice((*uint64)(first), count)
}

// each translates the elements of a list.
func each[From, To any](elements []From, translate func(From) To) []To {
	translated := make([]To, len(elements))
	for i, element := range elements {
		translated[i] = translate(element)
	}
	return translated
}

// readProperties reads an optional list of names and values that ends with 0. Each name must be
// known, and appear once. It also returns a copy of the list, for queries.
func readProperties[T ~int64 | ~uint64](at *T, invalid C.cl_int, known ...T) (values map[T]T, copied []T) {
	if at == nil {
		return nil, nil
	}
	values = map[T]T{}
	for ; *at != 0; at = next(next(at)) {
		_, repeated := values[*at]
		require(!repeated && slices.Contains(known, *at), invalid)
		values[*at] = *next(at)
		copied = append(copied, *at, *next(at))
	}
	return values, append(copied, 0)
}
