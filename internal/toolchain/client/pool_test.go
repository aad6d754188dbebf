package client

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"brood/internal/contract/program"
)

const roleVariable = "COMPILATION_TEST_ROLE"

// The test binary also plays the compiler, and hosts whose whole process is under test.
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if err := os.Setenv(roleVariable, "compiler"); err != nil {
		panic(err)
	}
	switch role {
	case "compiler":
		playCompiler()
	case "host":
		playHost()
	default:
		m.Run()
	}
}

// playCompiler obeys the options of each request, and answers with its process id.
func playCompiler() {
	requests := cbor.NewDecoder(os.Stdin)
	for {
		var request program.Request
		if requests.Decode(&request) != nil {
			time.Sleep(time.Minute) // as a busy compiler would, it overlooks that its host has gone
			return
		}
		switch order, path, _ := strings.Cut(request.Compile.Options, " "); order {
		case "crash":
			fmt.Fprintln(os.Stderr, "last words")
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			time.Sleep(time.Minute)
		case "hang":
			time.Sleep(time.Minute)
		case "babble":
			fmt.Print("\xff")
		case "meet":
			meet(path)
		}
		fmt.Fprintln(os.Stderr, "chatter")
		if cbor.NewEncoder(os.Stdout).Encode(program.Response{Log: strconv.Itoa(os.Getpid()), Module: request.Compile.Source}) != nil {
			return
		}
	}
}

// meet returns once another process has come to the same folder.
func meet(folder string) {
	if err := os.WriteFile(filepath.Join(folder, strconv.Itoa(os.Getpid())), nil, 0o600); err != nil {
		panic(err)
	}
	eventually(func() bool {
		present, _ := os.ReadDir(folder)
		return len(present) == 2
	})
}

// playHost ignores its children, and prints a crash and then the id of a live compiler.
func playHost() {
	signal.Ignore(syscall.SIGCHLD)
	pool := NewPool(self(), time.Minute)
	_, err := pool.Do(order("crash"))
	fmt.Printf("%q\n", err)
	response, err := pool.Do(order(""))
	if err != nil {
		panic(err)
	}
	fmt.Print(response.Log)
}

func self() string {
	path, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return path
}

func order(options string) *program.Request {
	return &program.Request{Compile: &program.Compile{Options: options}}
}

func eventually(condition func() bool) bool {
	for start := time.Now(); time.Since(start) < 20*time.Second; time.Sleep(time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

func hasEnded(id string) bool {
	status, err := os.ReadFile("/proc/" + id + "/status")
	return err != nil || strings.Contains(string(status), "zombie")
}

func newPool(t *testing.T, path string, limit time.Duration) *Pool {
	pool := NewPool(path, limit)
	t.Cleanup(pool.Close)
	return pool
}

func serverOf(t *testing.T, pool *Pool, request *program.Request) string {
	t.Helper()
	response, err := pool.Do(request)
	if err != nil {
		t.Error(err)
		return ""
	}
	if len(response.Module) != len(request.Compile.Source) {
		t.Errorf("%d of %d bytes came back", len(response.Module), len(request.Compile.Source))
	}
	return response.Log
}

func expectError(t *testing.T, pool *Pool, request *program.Request, words ...string) {
	t.Helper()
	_, err := pool.Do(request)
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("error %v does not say %q", err, word)
		}
	}
}

func large() *program.Request {
	return &program.Request{Compile: &program.Compile{Source: make([]byte, 4<<20)}}
}

func TestProcessStaysWarmUntilClose(t *testing.T) {
	pool := newPool(t, self(), time.Minute)
	first := serverOf(t, pool, order(""))
	if second := serverOf(t, pool, large()); second != first {
		t.Errorf("process %s was followed by %s", first, second)
	}
	pool.Close()
	if !hasEnded(first) {
		t.Error("the process outlived Close")
	}
}

func TestProcessOutlivesTheThreadThatAskedForIt(t *testing.T) {
	pool := newPool(t, self(), time.Minute)
	first := make(chan string)
	go func() {
		runtime.LockOSThread() // the thread ends with the goroutine
		first <- serverOf(t, pool, order(""))
	}()
	id := <-first
	for range 20 {
		if next := serverOf(t, pool, order("")); next != id {
			t.Fatalf("process %s was followed by %s", id, next)
		}
	}
}

func TestRequestsRunSideBySide(t *testing.T) {
	pool, folder := newPool(t, self(), time.Minute), t.TempDir()
	var servers [2]string
	var both sync.WaitGroup
	for i := range servers {
		both.Go(func() { servers[i] = serverOf(t, pool, order("meet "+folder)) })
	}
	both.Wait()
	if servers[0] == servers[1] {
		t.Errorf("process %s served both", servers[0])
	}
}

func TestFailuresAreExplainedAndPass(t *testing.T) {
	pool := newPool(t, self(), time.Minute)
	expectError(t, pool, order("crash"), "crashed", "killed", "last words")
	expectError(t, pool, order("babble"), "crashed", "makes no sense")
	serverOf(t, pool, order(""))
}

func TestDeadIdleProcessIsReplaced(t *testing.T) {
	pool := newPool(t, self(), time.Minute)
	first := serverOf(t, pool, order(""))
	if err := pool.idle[0].command.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-pool.idle[0].exited
	if second := serverOf(t, pool, large()); second == first {
		t.Error("a dead process answered")
	}
}

func TestTimeLimit(t *testing.T) {
	expectError(t, newPool(t, self(), 50*time.Millisecond), order("hang"), "stopped after 50ms", "BROOD_BUILD_TIME_LIMIT")
}

func TestUnusableCompiler(t *testing.T) {
	path := filepath.Join(t.TempDir(), CompilerName)
	pool := newPool(t, path, time.Minute)
	expectError(t, pool, order(""), "missing", path, "BROOD_COMPILER")
	if _, err := pool.Identity(); err == nil {
		t.Error("a missing compiler has an identity")
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	expectError(t, pool, order(""), "cannot be started", "permission denied")
}

func TestIdentityFollowsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), CompilerName)
	seen := map[string]bool{}
	for _, contents := range []string{"old", "newer"} {
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
		identity, err := NewPool(path, time.Minute).Identity()
		if err != nil || seen[identity] {
			t.Errorf("identity of %s: %q, %v", contents, identity, err)
		}
		seen[identity] = true
	}
}

func TestHostThatIgnoresItsChildren(t *testing.T) {
	host := exec.CommandContext(t.Context(), self())
	host.Env = append(os.Environ(), roleVariable+"=host")
	var complaints strings.Builder
	host.Stderr = &complaints
	output, err := host.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("the host ended with %v and wrote %q", err, &complaints)
	}
	crash, compiler, _ := strings.Cut(string(output), "\n")
	if !strings.Contains(crash, "crashed") || !strings.Contains(crash, "last words") {
		t.Errorf("the crash was reported as %s", crash)
	}
	if !eventually(func() bool { return hasEnded(compiler) }) {
		t.Error("the compiler outlived its host")
	}
}

func TestLibraryPathIsUsedOnlyIfNeeded(t *testing.T) {
	t.Setenv("LD_LIBRARY_PATH", t.TempDir())
	path := filepath.Join(t.TempDir(), CompilerName)
	script := "#!/bin/sh\n[ \"$LD_LIBRARY_PATH\" ] && exec '" + self() + "'\necho 'error while loading shared libraries' >&2\n"
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{self(): false, path: true} {
		environment, err := os.ReadFile("/proc/" + serverOf(t, newPool(t, path, time.Minute), order("")) + "/environ")
		if got := strings.Contains(string(environment), "LD_LIBRARY_PATH="); err != nil || got != want {
			t.Errorf("%s has the library path: %v (%v)", path, got, err)
		}
	}
}
