package cache

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"brood/internal/contract/program"
)

// echo answers with its response, and the request's source as the module.
type echo struct {
	identity string
	response program.Response
	err      error
	calls    atomic.Int32
}

func (e *echo) Identity() (string, error) { return e.identity, nil }

func (e *echo) Do(request *program.Request) (*program.Response, error) {
	e.calls.Add(1)
	response := e.response
	response.Module = request.Compile.Source
	return &response, e.err
}

type fixture struct {
	*testing.T
	compiler *echo
	folder   string
	limit    uint64
}

func newFixture(t *testing.T) *fixture {
	return &fixture{t, &echo{}, filepath.Join(t.TempDir(), "brood"), 1 << 20}
}

func compile(source string) *program.Request {
	return &program.Request{Compile: &program.Compile{Source: []byte(source), Directory: "/"}}
}

// hits asks a new Cache, as a new process would, and tells whether the compiler was spared.
func (f *fixture) hits(request *program.Request) bool {
	f.Helper()
	before := f.compiler.calls.Load()
	response, err := New(f.compiler, f.folder, f.limit).Do(request)
	if !errors.Is(err, f.compiler.err) || err == nil && !bytes.Equal(response.Module, request.Compile.Source) {
		f.Errorf("got %+v, %v", response, err)
	}
	return f.compiler.calls.Load() == before
}

func (f *fixture) expect(wantHit bool, when string, request *program.Request) {
	f.Helper()
	if hit := f.hits(request); hit != wantHit {
		f.Errorf("%s: hit is %v", when, hit)
	}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) entries() (paths []string, size uint64) {
	paths, err := filepath.Glob(filepath.Join(f.folder, "entries", "*"+entrySuffix))
	f.must(err)
	for _, path := range paths {
		info, err := os.Stat(path)
		f.must(err)
		size += uint64(info.Size())
	}
	return paths, size
}

func TestEverythingThatMattersIsInTheKey(t *testing.T) {
	f := newFixture(t)
	f.expect(false, "first", compile("a"))
	f.expect(true, "again", compile("a"))
	for name, change := range map[string]func(r *program.Request){
		"source":  func(r *program.Request) { r.Compile.Source = []byte("b") },
		"options": func(r *program.Request) { r.Compile.Options = "-DX" },
		"headers": func(r *program.Request) { r.Compile.Headers = map[string][]byte{"a": {1}, "b": {2}, "c": {3}} },
		"target":  func(r *program.Request) { r.Target.Lanes = 4 },
		"link":    func(r *program.Request) { r.Link = &program.Link{} },
	} {
		request := compile("a")
		change(request)
		f.expect(false, "other "+name, request)
		f.expect(true, "other "+name+" again", request)
	}
	elsewhere := compile("a")
	elsewhere.Compile.Directory = "/elsewhere"
	f.expect(true, "another directory, with no includes", elsewhere)
	f.compiler.identity = "rebuilt"
	f.expect(false, "another compiler", compile("a"))
}

func TestIncludesAreChecked(t *testing.T) {
	f := newFixture(t)
	request := compile("a")
	request.Compile.Directory = t.TempDir()
	header, shadow := filepath.Join(request.Compile.Directory, "h"), filepath.Join(t.TempDir(), "h")
	f.must(os.WriteFile(header, []byte("one"), 0o600))
	f.compiler.response = program.Response{
		Includes: map[string][32]byte{header: sha256.Sum256([]byte("one"))},
		Lookups:  []program.Lookup{{Path: shadow}, {Path: "h", Found: program.Found{Object: 1}}},
	}
	f.expect(false, "first", request)
	f.expect(true, "unchanged", request)
	f.expect(false, "another directory", compile("a"))

	f.must(os.WriteFile(shadow, nil, 0o600))
	f.expect(false, "a header earlier in the search", request)
	f.must(os.Remove(shadow))
	f.expect(true, "without that header", request)
	f.must(os.WriteFile(header, []byte("two"), 0o600))
	f.expect(false, "changed header", request)
	f.must(os.Remove(header))
	f.expect(false, "removed header", request)
}

func TestOnlyLastingSuccessIsKept(t *testing.T) {
	for name, compiler := range map[string]*echo{
		"volatile": {response: program.Response{Volatile: true}},
		"failed":   {response: program.Response{Failure: program.CompileFailed}},
		"crashed":  {err: errors.New("crashed")},
	} {
		f := newFixture(t)
		f.compiler = compiler
		f.expect(false, name, compile("a"))
		f.expect(false, name+" again", compile("a"))
	}
}

func TestDamagedEntryIsReplaced(t *testing.T) {
	f := newFixture(t)
	f.expect(false, "first", compile("a"))
	paths, size := f.entries()
	for _, length := range []uint64{0, size - 1, size + 1} {
		f.must(os.Truncate(paths[0], int64(length)))
		f.expect(false, "damaged", compile("a"))
		f.expect(true, "replaced", compile("a"))
	}
}

func TestFolderMustBePrivate(t *testing.T) {
	f := newFixture(t)
	f.expect(false, "first", compile("a"))
	f.must(os.Chmod(filepath.Join(f.folder, "entries"), 0o777))
	f.expect(false, "open to others", compile("a"))
	f.expect(false, "open to others", compile("b"))
	if paths, _ := f.entries(); len(paths) != 1 {
		t.Errorf("entries were written to an open folder: %v", paths)
	}
}

func TestWorksWithoutAFolder(t *testing.T) {
	f := newFixture(t)
	f.must(os.WriteFile(f.folder, nil, 0o600))
	f.expect(false, "first", compile("a"))
	f.expect(false, "again", compile("a"))
}

func TestLeastRecentlyUsedGoesFirst(t *testing.T) {
	f := newFixture(t)
	f.limit = 10_000
	numbered := func(i int) *program.Request { return compile(fmt.Sprintf("%1000d", i)) }
	for i := range 30 {
		f.expect(false, "new", numbered(i))
		paths, size := f.entries()
		if size > f.limit {
			t.Fatalf("the cache holds %d bytes", size)
		}
		for _, path := range paths { // age them all, whatever the resolution of the clock
			f.must(os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
		}
		f.expect(true, "in constant use", numbered(0))
	}
	huge := compile(fmt.Sprintf("%20000d", 0))
	f.expect(false, "larger than the cache", huge)
	f.expect(false, "larger than the cache, again", huge)
	f.expect(true, "after one larger than the cache", numbered(0))
}

func TestConcurrentWriters(t *testing.T) {
	f := newFixture(t)
	f.limit = 20_000
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for i := range 40 {
				f.hits(compile(fmt.Sprintf("%1000d", i)))
			}
		})
	}
	writers.Wait()
	if _, size := f.entries(); size == 0 || size > f.limit {
		t.Errorf("the cache holds %d bytes", size)
	}
}

func TestUpgradedLibraryIsNoticed(t *testing.T) {
	f, library := newFixture(t), filepath.Join(t.TempDir(), "libLLVM.so")
	f.compiler.response.Libraries = []string{library}
	for _, version := range []string{"old", "newer"} {
		f.must(os.WriteFile(library, []byte(version), 0o600))
		f.expect(false, "first with "+version, compile("a"))
		f.expect(true, "again with "+version, compile("a"))
	}
	f.must(os.Remove(library))
	for range 2 {
		f.expect(false, "from a process whose library is gone", compile("a"))
	}
}
