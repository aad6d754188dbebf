package core

import (
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/variant"
	"brood/internal/host/affinity"
	"brood/internal/host/rescue"
	"brood/internal/toolchain/cache"
	"brood/internal/toolchain/client"
)

// Compiler does the jobs of a build. An error means that the job was not done at all; faults in
// the program are in the response.
type Compiler interface {
	Do(request *program.Request) (*program.Response, error)
}

// Memory is a Compiler that has a cache. See package cache.
type Memory interface {
	Recall(request *program.Request) *program.Response
	TimeSpent(request *program.Request) time.Duration
	NoteTimeSpent(request *program.Request, spent time.Duration)
}

// consult is the one way to the compiler.
func consult(compiler Compiler, request *program.Request) (response *program.Response, err error) {
	defer rescue.Into(&err)
	if err := checkRequestSize(request); err != nil {
		return nil, err
	}
	return compiler.Do(request)
}

var home atomic.Pointer[string]

// SetHome names the folder that holds the compiler, which by default is looked for beside the
// executable and on the PATH. It must come before the first context.
func SetHome(folder string) { home.Store(&folder) }

// CompilerPath is where the platform's compiler is, or should be.
func CompilerPath() string { return compilerPath() }

var compilerPath = sync.OnceValue(func() string {
	if s, _ := settings(); s.Compiler != "" {
		return s.Compiler
	}
	if folder := home.Load(); folder != nil {
		return filepath.Join(*folder, client.CompilerName)
	}
	return client.Find()
})

// CheckCompiler returns client.ErrMissing if the platform has no compiler.
func CheckCompiler() error { return client.Check(compilerPath()) }

// PlatformCompiler is the pool of compiler processes behind the disk cache.
func PlatformCompiler() Compiler { return platformCompiler() }

var platformCompiler = sync.OnceValue(func() Compiler {
	s, _ := settings()
	pool := client.NewPool(compilerPath(), s.BuildTimeLimit)
	pool.MemoryLimit = s.BuildMemoryLimit
	if s.CacheFolder == "" || s.CacheBytes == 0 || s.Dump != "" {
		return withPasses{traceCompiler(pool), s.Passes}
	}
	cached := cache.New(pool, s.CacheFolder, s.CacheBytes)
	if s.Tiers == variant.All && cached.IsEmpty() { // so that builds are sure to come: one awaited, and one beside it
		for range min(affinity.Count(), 2) {
			pool.Prepare()
		}
	}
	return withMemory{withPasses{traceCompiler(cached), s.Passes}, cached}
})

// withPasses adds BROOD_PASSES to each request before the cache sees it, and prints the times that come back.
type withPasses struct {
	Compiler
	passes program.Passes
}

func (c withPasses) complete(request *program.Request) *program.Request {
	asked := *request
	asked.Passes = c.passes
	return &asked
}

func (c withPasses) Do(request *program.Request) (*program.Response, error) {
	response, err := c.Compiler.Do(c.complete(request))
	if err == nil && len(response.Times) > 0 {
		text := "the time of each pass, to " + requestName(request) + ":"
		for _, entry := range response.Times {
			text += fmt.Sprintf("\n%10.3f ms  %s", entry.Took.Seconds()*1000, entry.Pass)
		}
		PrintNotice(text)
	}
	return response, err
}

// withMemory lets the cache be asked directly, for the keys that requests have there.
type withMemory struct {
	withPasses
	cache *cache.Cache
}

func (c withMemory) Recall(request *program.Request) *program.Response {
	start := device.Now()
	response := c.cache.Recall(c.complete(request))
	if r, _ := recorder(); r != nil && response != nil {
		traceBuild(r, request, start, false)
	}
	return response
}

func (c withMemory) TimeSpent(request *program.Request) time.Duration {
	return c.cache.TimeSpent(c.complete(request))
}

func (c withMemory) NoteTimeSpent(request *program.Request, spent time.Duration) {
	c.cache.NoteTimeSpent(c.complete(request), spent)
}
