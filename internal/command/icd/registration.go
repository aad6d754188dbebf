package icd

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// ShimName is the library by which Brood is registered.
const ShimName = "libbrood.so"

// ShimBeside returns the path of the shim in the folder of another of Brood's files.
func ShimBeside(file string) (path string, found bool) {
	path = filepath.Join(filepath.Dir(file), ShimName)
	_, err := os.Stat(path)
	return path, err == nil
}

// FileName is that of the file which registers Brood.
const FileName = "brood.icd"

// FolderOf returns a folder for OCL_ICD_VENDORS that registers a shim, if make or make install has
// left one. It ends in a slash, which Khronos's loader needed until 2019.
func FolderOf(shim string) (folder string, found bool) {
	home := filepath.Dir(shim)
	shim, _ = filepath.EvalSymlinks(shim) // empty if it is gone
	for _, folder := range []string{home, filepath.Join(home, "../..", SystemFolder), SystemFolder} {
		text, _ := os.ReadFile(filepath.Join(folder, FileName)) // a missing file names nothing
		if library, err := filepath.EvalSymlinks(strings.TrimSpace(string(text))); err == nil && library == shim {
			return folder + "/", true
		}
	}
	return "", false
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
