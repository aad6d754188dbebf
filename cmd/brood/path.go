package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// checkOutput refuses a file that could not be written, or that is the source.
func (s *sourceFlags) checkOutput(path string) error {
	if err := checkWritable(path); err != nil {
		return usageError{err}
	}
	if isSameFile(path, s.File) {
		return misuse("the output would replace the source, %s", s.File)
	}
	return nil
}

// checkWritable finds out, without touching a file, whether it could be written.
func checkWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		path = filepath.Dir(path)
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder", path)
	}
	if err := unix.Access(path, unix.W_OK); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func isSameFile(first, second string) bool {
	a, firstErr := os.Stat(first)
	b, secondErr := os.Stat(second)
	return firstErr == nil && secondErr == nil && os.SameFile(a, b)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
