package compiler_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/toolchain/cache"
)

// countingCompiler is the compiler in this process, for a cache to stand in front of.
type countingCompiler struct{ calls int }

func (c *countingCompiler) Identity() (string, error) { return "", nil }

func (c *countingCompiler) Do(request *program.Request) (*program.Response, error) {
	c.calls++
	response := handle(*request)
	return &response, nil
}

// arrange makes each of NAME=TEXT a file, NAME/ a folder and NAME->TARGET a link, in place of what
// was there. A bare NAME is removed.
func arrange(t *testing.T, root string, entries []string) {
	t.Helper()
	for _, entry := range entries {
		name, text, isFile := strings.Cut(entry, "=")
		name, target, isLink := strings.Cut(name, "->")
		path := filepath.Join(root, name)
		err := os.RemoveAll(path)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o755)
		}
		switch {
		case err != nil:
		case isFile:
			err = os.WriteFile(path, []byte(text), 0o644)
		case isLink:
			err = os.Symlink(target, path)
		case strings.HasSuffix(name, "/"):
			err = os.Mkdir(path, 0o755)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// TestCacheNoticesEachChangeOfTheSearch builds with -I a -I b. Its kernel is named fresh once the
// change is made, and else stale.
func TestCacheNoticesEachChangeOfTheSearch(t *testing.T) {
	const (
		fresh, stale = "=#define FRESH", "="
		include      = "#include <x.h>"
		has, lacks   = "#if __has_include(<x.h>)\n#define FRESH\n#endif", "#if !__has_include(<x.h>)\n#define FRESH\n#endif"
		once         = "=#pragma once\n#ifdef SEEN\n#define FRESH\n#endif\n#define SEEN"
	)
	type entries = []string
	for name, test := range map[string]struct {
		source         string
		before, change entries
	}{
		"new header":          {include, entries{"a/", "b/x.h" + stale}, entries{"a/x.h" + fresh}},
		"new folder":          {include, entries{"b/x.h" + stale}, entries{"a/x.h" + fresh}},
		"folder for a file":   {include, entries{"a=", "b/x.h" + stale}, entries{"a/", "a/x.h" + fresh}},
		"file for a folder":   {include, entries{"a/x.h/", "b/x.h" + stale}, entries{"a/x.h" + fresh}},
		"new sub-folder":      {"#include <s/x.h>", entries{"a/", "b/s/x.h" + stale}, entries{"a/s/x.h" + fresh}},
		"working directory":   {`#include "s/x.h"`, entries{"b/s/x.h" + stale}, entries{"s/x.h" + fresh}},
		"includer's folder":   {include, entries{`b/x.h=#include "s/y.h"`, "a/s/y.h" + stale}, entries{"b/s/y.h" + fresh}},
		"include_next":        {"#include <y.h>", entries{"a/y.h=#if __has_include_next(<y.h>)\n#include_next <y.h>\n#endif"}, entries{"b/y.h" + fresh}},
		"has_include":         {has, nil, entries{"b/x.h="}},
		"has_include no more": {lacks, entries{"b/x.h="}, entries{"b/x.h"}},
		"has_embed":           {"#if __has_embed(\"s/x\")\n#define FRESH\n#endif", nil, entries{"s/x=1"}},
		"dangling link":       {include, entries{"a->c", "b/x.h" + stale}, entries{"c/x.h" + fresh}},
		"retargeted folder":   {include, entries{"a->c", "c/x.h" + stale, "d/x.h" + fresh}, entries{"a->d"}},
		"folder said twice":   {include, entries{"b->a", "a/x.h=#if __has_include_next(<x.h>)\n#define FRESH\n#endif"}, entries{"b/", "b/x.h="}},
		"copy for a link":     {include + "\n#include <y.h>", entries{"a/x.h" + once, "a/y.h->x.h"}, entries{"a/y.h" + once}},
	} {
		t.Run(name, func(t *testing.T) {
			root, compiler := t.TempDir(), &countingCompiler{}
			cached := cache.New(compiler, t.TempDir(), 1<<20)
			request := &program.Request{Link: &program.Link{}, Compile: &program.Compile{
				Source:  []byte(test.source + "\n#ifdef FRESH\nkernel void fresh(void) {}\n#else\nkernel void stale(void) {}\n#endif"),
				Options: "-I a -I b", Directory: root,
			}}
			for step, want := range []string{"stale", "fresh"} {
				arrange(t, root, []entries{test.before, test.change}[step])
				for range 2 {
					response := must(cached.Do(request))
					if len(response.Kernels) != 1 || response.Kernels[0].Name != want || compiler.calls != step+1 {
						t.Fatalf("got %v after %d builds, want %s after %d\n%s", response.Kernels, compiler.calls, want, step+1, response.Log)
					}
				}
			}
		})
	}
}

func TestCacheIsSharedByDirectoriesUnlessAPathIsRelative(t *testing.T) {
	headers := t.TempDir()
	arrange(t, headers, []string{"x.h="})
	for source, wantCalls := range map[string]int{"": 1, "#include <x.h>": 1, `#include "x.h"`: 2} {
		compiler := &countingCompiler{}
		cached := cache.New(compiler, t.TempDir(), 1<<20)
		for range 2 {
			must(cached.Do(&program.Request{Compile: &program.Compile{Source: []byte(source), Options: "-I " + headers, Directory: t.TempDir()}}))
		}
		if compiler.calls != wantCalls {
			t.Errorf("%q was compiled %d times, want %d", source, compiler.calls, wantCalls)
		}
	}
}
