package loader

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/unix"

	"brood/internal/host/headroom"
)

// LoadForProfiler loads an object, writes it as a library in a folder, and maps its code from there. A
// profiler then finds the names and lines of the code as it does those of a library. The file is named
// after its contents, so another run adds none. The image shares no mapping with others.
func LoadForProfiler(object []byte, resolve Resolver, folder string) (*Image, error) {
	image, err := load(object, resolve, allocateAlone)
	if err != nil {
		return nil, err
	}
	if err := image.runFromFile(folder); err != nil {
		image.Release()
		return nil, fmt.Errorf("BROOD_PERF_DIR must be a folder from which code can run: %w", err)
	}
	return image, nil
}

func (i *Image) runFromFile(folder string) error {
	object, codeOffset, err := i.asLibrary()
	if err != nil {
		return err
	}
	sum := sha256.Sum256(object)
	file, err := publish(filepath.Join(folder, fmt.Sprintf("kernel-%x.so", sum[:8])), object)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = unix.MmapPtr(int(file.Fd()), int64(codeOffset), unsafe.Pointer(&i.code[0]), uintptr(len(i.code)),
		executable, unix.MAP_PRIVATE|unix.MAP_FIXED)
	return os.NewSyscallError("mmap", err)
}

// publish never writes to a file that another process may have mapped.
func publish(path string, contents []byte) (*os.File, error) {
	if uint64(len(contents)) > headroom.MaxFileBytes() {
		return nil, &os.PathError{Op: "write", Path: path, Err: unix.EFBIG}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".kernel-")
	if err != nil {
		return nil, err
	}
	if _, err = file.Write(contents); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		file.Close()
		os.Remove(file.Name())
		return nil, err
	}
	return file, nil
}
