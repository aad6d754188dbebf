package main

import "C"

import "brood/test/standin/driver"

// The exported names are the driver's own, underscores included.

//export cuDeviceTotalMem_v2
func cuDeviceTotalMem_v2(bytes *uint64, device C.int) C.int {
	total, err := theDriver().TotalMemory(int(device))
	return give(bytes, total, err)
}

//export cuCtxCreate_v2
func cuCtxCreate_v2(context *uintptr, _ C.uint, device C.int) C.int {
	handle, err := thread().CreateContext(int(device))
	return give(context, uintptr(handle), err)
}

//export cuCtxDestroy_v2
func cuCtxDestroy_v2(context uintptr) C.int {
	return result(thread().DestroyContext(driver.Handle(context)))
}

//export cuCtxPushCurrent_v2
func cuCtxPushCurrent_v2(context uintptr) C.int {
	return result(thread().PushContext(driver.Handle(context)))
}

//export cuCtxPopCurrent_v2
func cuCtxPopCurrent_v2(context *uintptr) C.int {
	handle, err := thread().PopContext()
	return give(optional(context), uintptr(handle), err)
}

// optional gives a place for an answer that the caller does not want.
func optional[T any](to *T) *T {
	if to == nil {
		return new(T)
	}
	return to
}

//export cuStreamCreate
func cuStreamCreate(stream *uintptr, flags C.uint) C.int {
	handle, err := thread().CreateStream(uint32(flags))
	return give(stream, uintptr(handle), err)
}

//export cuStreamSynchronize
func cuStreamSynchronize(stream uintptr) C.int {
	return result(thread().Synchronize(driver.Handle(stream)))
}

//export cuCtxSetLimit
func cuCtxSetLimit(limit C.int, _ uint64) C.int { return result(thread().SetLimit(int(limit))) }
