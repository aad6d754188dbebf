package test

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// bugCommand runs a kernel of bugs.cl, under a tool if one is given.
func bugCommand(t *testing.T, kernel string, tool ...string) *exec.Cmd {
	words := append(tool, product(t, "brood"), "run", "bugs.cl", "--kernel", kernel, "--options=-g", "--global", "1", "out=zeros:16")
	command := newCommand(t, words[0], words[1:]...)
	command.Dir = filepath.Join("testdata", "faults")
	return command
}

func TestCommandReportsAKernelsFault(t *testing.T) {
	t.Parallel()
	command := bugCommand(t, "smash")
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 1 {
		t.Errorf("got %v, want the exit code 1", err)
	}
	expectMatch(t, string(output), `kernel smash: .* wrote \d+ bytes past the end of 'out', a buffer of 64 bytes, at bugs\.cl:3`)
	if count := strings.Count(string(output), "past the end"); count != 1 {
		t.Errorf("the fault is told %d times:\n%s", count, output)
	}
}

func TestDebuggerShowsKernelAndLine(t *testing.T) {
	t.Parallel()
	output, _ := bugCommand(t, "smash", "gdb", "-nx", "-batch", "-ex", "run", "-ex", "backtrace 1", "--args").CombinedOutput() // judged by its words
	expectMatch(t, string(output), `#0 .*smash\.group\d* \(\) at bugs\.cl:3`)
}

func TestGoHostKeepsItsPanics(t *testing.T) {
	t.Parallel()
	host := filepath.Join(t.TempDir(), "host")
	if output, err := exec.Command("go", "build", "-o", host, "./testdata/faults/gohost").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if output := run(t, host); strings.Count(output, "nil pointer dereference") != 2 {
		t.Errorf("printed %q, want two panics", output)
	}
}

func TestJavaKeepsItsExceptions(t *testing.T) {
	t.Parallel()
	compiler, err := exec.LookPath("javac")
	if err == nil {
		compiler, err = filepath.EvalSymlinks(compiler)
	}
	if err != nil {
		t.Fatal(err)
	}
	home := filepath.Join(compiler, "..", "..")
	host := buildHost(t, "faults/java_host.c", "-I"+home+"/include", "-I"+home+"/include/linux")
	for _, order := range []string{"first", "last"} {
		run(t, host, home+"/lib/server/libjvm.so", order)
	}
}

// awaitCode waits until a process runs code from a file in a folder.
func awaitCode(t *testing.T, pid int, folder string) (path string, offset uint64) {
	mapping := regexp.MustCompile(`r-xp (\w+) .* (` + regexp.QuoteMeta(folder) + `/kernel-\w+\.so)`)
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		maps, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), "maps")) // empty if it has ended
		if found := mapping.FindStringSubmatch(string(maps)); found != nil {
			offset, _ = strconv.ParseUint(found[1], 16, 64)
			return found[2], offset
		}
		if len(maps) == 0 && time.Since(start) > time.Second {
			break
		}
	}
	t.Fatalf("the process has no code from %s", folder)
	return "", 0
}

func TestEndlessKernelCanBeProfiledAndInterrupted(t *testing.T) {
	t.Parallel()
	command, folder := bugCommand(t, "endless"), t.TempDir()
	command.Env = append(command.Env, "BROOD_PERF_DIR="+folder)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	path, offset := awaitCode(t, command.Process.Pid, folder)
	time.Sleep(100 * time.Millisecond) // for the launch to begin
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); err == nil || !regexp.MustCompile(`interrupt|130`).MatchString(err.Error()) {
		t.Errorf("got %v, want an end by the interrupt", err)
	}

	object, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer object.Close()
	symbols, _ := object.Symbols() // none on failure
	first := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Value == offset && strings.HasPrefix(s.Name, "endless.group") })
	if first < 0 {
		t.Fatalf("no symbol of %v names the code at %d", symbols, offset)
	}
	expectMatch(t, run(t, "addr2line", "-e", path, strconv.FormatUint(offset, 16)), `bugs\.cl:[678]`)
}
