package client

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Without /proc these find nothing, and builds go on as before.

func (p *process) readProc(name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.command.Process.Pid, name))
	return string(text)
}

// privateBytes is the resident memory of the process, without the files that it maps.
func (p *process) privateBytes() uint64 {
	var size, resident, shared uint64
	_, _ = fmt.Sscan(p.readProc("statm"), &size, &resident, &shared)
	return (resident - shared) * uint64(os.Getpagesize())
}

// libraries lists the files of LLVM and Clang that the process runs. The kernel adds a word to the
// path of one that has since been replaced, so that it names no file.
func (p *process) libraries() []string {
	var paths []string
	for line := range strings.Lines(p.readProc("maps")) {
		_, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if name := filepath.Base(path); strings.HasPrefix(name, "libLLVM") || strings.HasPrefix(name, "libclang") {
			paths = append(paths, "/"+path)
		}
	}
	return slices.Compact(paths)
}
