package main

// #cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
// #cgo LDFLAGS: -ldl
// #include <stdlib.h>
// #include "peers.h"
import "C"

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"unsafe"
)

func failure(words *C.char) error {
	if words == nil {
		return nil
	}
	return errors.New(C.GoString(words))
}

func text(s string) *C.char { return (*C.char)(unsafe.Pointer(&append([]byte(s), 0)[0])) }

// cudaEngine keeps to one thread, for which its context is current. The driver may read the code
// for as long as it is loaded.
type cudaEngine struct {
	code unsafe.Pointer
	*workload
}

func openCUDA(driver, codePath string) (engine, error) {
	code, err := os.ReadFile(codePath)
	if err != nil {
		return nil, fmt.Errorf("%w: its code is built only where there is nvcc: %w", errAbsent, err)
	}
	runtime.LockOSThread()
	e := &cudaEngine{code: C.CBytes(append(code, 0))}
	if err := failure(C.cuda_open(text(driver), e.code)); err != nil {
		e.close()
		return nil, fmt.Errorf("%w: %w", errAbsent, err)
	}
	return e, nil
}

func (e *cudaEngine) prepare(w *workload) error {
	e.workload = w
	return failure(C.cuda_prepare(text(w.kernel), unsafe.Pointer(&w.buffers[0][0]), C.size_t(len(w.buffers[0]))))
}

func (e *cudaEngine) run() error {
	return failure(C.cuda_run(C.uint(e.global[0]/e.local[0]), C.uint(e.local[0]), C.int(e.number)))
}

func (*cudaEngine) read(into []byte) error {
	return failure(C.cuda_read(unsafe.Pointer(&into[0]), C.size_t(len(into))))
}

func (e *cudaEngine) close() {
	C.cuda_close()
	C.free(e.code)
	runtime.UnlockOSThread()
}

type openCLEngine struct{ *workload }

// openOpenCL names the device, which on a machine with several may not be Brood's.
func openOpenCL(out io.Writer, library, source string) (engine, error) {
	var name [256]C.char
	if err := failure(C.opencl_open(text(library), &name[0], C.size_t(len(name)))); err != nil {
		C.opencl_close()
		return nil, fmt.Errorf("%w: %w", errAbsent, err)
	}
	fmt.Fprintf(out, "Device of %s: %s\n", library, C.GoString(&name[0]))
	if err := failure(C.opencl_build(text(source))); err != nil {
		C.opencl_close()
		return nil, err
	}
	return &openCLEngine{}, nil
}

func (e *openCLEngine) prepare(w *workload) error {
	e.workload = w
	err := failure(C.opencl_prepare(text(w.kernel), C.uint(len(w.buffers)), C.int(w.number)))
	for i := 0; err == nil && i < len(w.buffers); i++ {
		err = failure(C.opencl_add_buffer(unsafe.Pointer(&w.buffers[i][0]), C.size_t(len(w.buffers[i]))))
	}
	return err
}

func (e *openCLEngine) run() error {
	return failure(C.opencl_run(C.uint(len(e.global)), (*C.size_t)(&e.global[0]), (*C.size_t)(&e.local[0])))
}

func (*openCLEngine) read(into []byte) error {
	return failure(C.opencl_read(unsafe.Pointer(&into[0]), C.size_t(len(into))))
}

func (*openCLEngine) close() { C.opencl_close() }
