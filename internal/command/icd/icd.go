// Package icd asks the system's OpenCL loader what it sees, as an OpenCL program would. It opens
// the loader at run time, so that nothing needs it, or its headers, to build or to start.
package icd

// #cgo CFLAGS: -Wall -Wextra -Werror
// #cgo LDFLAGS: -ldl
// #include <stdlib.h>
// #include "platforms.h"
import "C"

import (
	"errors"
	"unsafe"
)

// LoaderName is the library of any loader.
const LoaderName = "libOpenCL.so.1"

// Platforms lists the names of the platforms of a loader, which is a name or a path. It fails if there is no such loader.
func Platforms(loader string) ([]string, error) {
	library := C.CString(loader)
	defer C.free(unsafe.Pointer(library))
	var names [C.BROOD_MAX_PLATFORMS][C.BROOD_NAME_BYTES]C.char
	count := C.brood_list_platforms(library, &names[0])
	if count < 0 {
		return nil, errors.New(C.GoString(&names[0][0]))
	}
	var list []string
	for i := range count {
		list = append(list, C.GoString(&names[i][0]))
	}
	return list, nil
}
