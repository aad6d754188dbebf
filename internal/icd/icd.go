// Package icd asks the system's OpenCL loader what it sees, as an OpenCL program would. It opens
// the loader at run time, so that nothing needs it, or its headers, to build or to start.
package icd

// #cgo CFLAGS: -Wall -Wextra -Werror
// #cgo LDFLAGS: -ldl
// #include "platforms.h"
import "C"

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Platforms lists the names of the loader's platforms. It fails if there is no loader.
func Platforms() ([]string, error) {
	var names [C.BROOD_MOST_PLATFORMS][C.BROOD_NAME_BYTES]C.char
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

// SystemFolder is where every loader looks for .icd files by default.
const SystemFolder = "/etc/OpenCL/vendors"

// Registration is a library that the loader is told to open.
type Registration struct {
	// Source is the .icd file, or the variable, that names the library.
	Source, Library string
}

// Registrations lists what the loader is told to open, in this environment.
func Registrations() []Registration {
	vendors := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), os.Getenv("OPENCL_VENDOR_PATH"), SystemFolder)
	files := []string{vendors}
	if entries, err := os.ReadDir(vendors); err == nil {
		files = nil
		for _, entry := range entries {
			files = append(files, filepath.Join(vendors, entry.Name()))
		}
	} else if vendors != SystemFolder && filepath.Ext(vendors) != ".icd" {
		return []Registration{{"OCL_ICD_VENDORS", vendors}}
	}
	var found []Registration
	for _, file := range files {
		if filepath.Ext(file) != ".icd" {
			continue
		}
		if text, err := os.ReadFile(file); err == nil {
			found = append(found, Registration{file, strings.TrimSpace(string(text))})
		}
	}
	return found
}
