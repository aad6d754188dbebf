package core

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"brood/internal/cache"
	"brood/internal/compilation"
	"brood/internal/setting"
)

// Nothing here is made until it is first used, since a host may only be listing platforms.

// settings reads the environment once. A variable with a bad value keeps its default.
var settings = sync.OnceValues(setting.Load)

// CheckSettings reports the environment variables that are ignored for their bad values.
func CheckSettings() error {
	_, err := settings()
	return err
}

var home atomic.Pointer[string]

// SetHome names the folder that holds the compiler, which by default is that of the executable.
// It must come before the first context.
func SetHome(folder string) { home.Store(&folder) }

func defaultCompilerPath() string {
	if folder := home.Load(); folder != nil {
		return filepath.Join(*folder, compilation.CompilerName)
	}
	executable, err := os.Executable()
	if err != nil {
		executable = "/" // so that the working directory is not searched
	}
	return filepath.Join(filepath.Dir(executable), compilation.CompilerName)
}

var platformCompiler = sync.OnceValue(func() Compiler {
	s, _ := settings()
	if s.Compiler == "" {
		s.Compiler = defaultCompilerPath()
	}
	pool := compilation.NewPool(s.Compiler, s.BuildTimeLimit)
	if s.CacheFolder == "" || s.CacheBytes == 0 || s.Dump != "" {
		return pool
	}
	return cache.New(pool, s.CacheFolder, s.CacheBytes)
})
