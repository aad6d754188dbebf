package cpu

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const cgroupRoot = "sys/fs/cgroup"

// limits are what the machine and the process's control groups allow.
type limits struct {
	cores       int
	memoryBytes uint64
}

// readLimits takes the tightest limit of the process's control groups and of all above them.
func readLimits(root fs.FS) limits {
	var machine unix.Sysinfo_t
	_ = unix.Sysinfo(&machine) // fails only for a bad pointer
	l := limits{cores: math.MaxInt, memoryBytes: machine.Totalram * uint64(machine.Unit)}

	memberships, _ := fs.ReadFile(root, "proc/self/cgroup") // without it there are no groups
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		// Version 2 names no controller, and version 1 has a directory for each.
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			l.tighten(root, strings.Split(fields[1], ","), path.Join(cgroupRoot, fields[1], group))
			if group == "/" {
				break
			}
		}
	}
	return l
}

func (l *limits) tighten(root fs.FS, controllers []string, directory string) {
	var quota, memory []uint64
	if controllers[0] == "" {
		quota = readNumbers(root, directory, "cpu.max")
		memory = readNumbers(root, directory, "memory.max")
	}
	if slices.Contains(controllers, "cpu") {
		quota = readNumbers(root, directory, "cpu.cfs_quota_us", "cpu.cfs_period_us")
	}
	if slices.Contains(controllers, "memory") {
		memory = readNumbers(root, directory, "memory.limit_in_bytes")
	}
	if len(quota) == 2 {
		l.cores = min(l.cores, int((quota[0]-1)/quota[1]+1))
	}
	if len(memory) == 1 {
		l.memoryBytes = min(l.memoryBytes, memory[0])
	}
}

// readNumbers returns the positive numbers in some files. Any other word there means "no limit".
func readNumbers(root fs.FS, directory string, names ...string) []uint64 {
	var numbers []uint64
	for _, name := range names {
		text, _ := fs.ReadFile(root, path.Join(directory, name)) // a missing file sets no limit
		for word := range strings.FieldsSeq(string(text)) {
			if number, err := strconv.ParseUint(word, 10, 63); err == nil && number > 0 {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}
