// Package icd asks the system's OpenCL loader what it sees, as an OpenCL program would. It opens
// the loader at run time, so that nothing needs it, or its headers, to build or to start.
package icd

// #cgo CFLAGS: -Wall -Wextra -Werror
// #cgo LDFLAGS: -ldl
// #include "platforms.h"
import "C"

import "errors"

// Platforms lists the names of the loader's platforms. It fails if there is no loader.
func Platforms() ([]string, error) {
	var names [C.BROOD_MAX_PLATFORMS][C.BROOD_NAME_BYTES]C.char
	count := C.brood_list_platforms(&names[0])
	if count < 0 {
		return nil, errors.New(C.GoString(&names[0][0]))
	}
	var list []string
	for i := range count {
		list = append(list, C.GoString(&names[i][0]))
	}
	return list, nil
}
