package cache

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"brood/internal/contract/program"
)

// filesAreUnchanged reports whether each of the compiler's lookups would find the same again.
func filesAreUnchanged(response *program.Response, directory string) bool {
	resolve := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return directory + "/" + path // not Join, whose handling of ".." ignores symbolic links
	}
	objects := program.Objects{}
	for _, lookup := range response.Lookups {
		if find(resolve(lookup.Path), objects) != lookup.Found {
			return false
		}
	}
	for path, sum := range response.Includes {
		if !hasChecksum(resolve(path), sum) {
			return false
		}
	}
	return true
}

func find(path string, objects program.Objects) program.Found {
	info, err := os.Stat(path)
	if err != nil {
		return program.Found{}
	}
	status := info.Sys().(*syscall.Stat_t)
	return objects.Add(status.Dev, status.Ino, info.IsDir())
}

func isRelative(lookup program.Lookup) bool { return !filepath.IsAbs(lookup.Path) }

func hasChecksum(path string, sum [sha256.Size]byte) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && [sha256.Size]byte(hash.Sum(nil)) == sum
}
