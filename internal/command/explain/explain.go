// Package explain asks the compiler what it makes of a source, and tells that as text, JSON or a page.
package explain

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"brood/internal/contract/program"
)

// ErrNoKernel is wrapped by Ask's error when the source lacks a kernel that was named, or has none.
var ErrNoKernel = errors.New("the file has no kernel")

// Compiler does a request, and makes an error of any failure.
type Compiler func(program.Request) (*program.Response, error)

// Question says what to explain.
type Question struct {
	Target program.Target
	Source *program.Compile
	// Kernels is empty for all.
	Kernels []string
	// Stages keeps the code after each pass, which a page needs.
	Stages bool
}

// Report is the answer to a Question.
type Report struct {
	File    string   `json:"file"`
	Target  string   `json:"target"`
	Kernels []Kernel `json:"kernels"`

	// sources has the lines of the file and its includes, and stages the passes that all kernels share.
	sources map[string][]string
	stages  []program.Stage
}

// Kernel is one kernel with all that it can reach.
type Kernel struct {
	Name         string          `json:"name"`
	LocalBytes   uint64          `json:"local_bytes"`
	PrivateBytes uint64          `json:"private_bytes"`
	Blocks       []program.Block `json:"blocks"`
	Bodies       []program.Body  `json:"bodies"`

	stages []program.Stage
}

// Ask builds the source, and generates each kernel.
func Ask(compiler Compiler, q Question) (*Report, error) {
	request := program.Request{Target: q.Target, Explain: &program.Explain{Stages: q.Stages}, Compile: q.Source, Link: &program.Link{}}
	linked, err := compiler(request)
	if err != nil {
		return nil, err
	}
	kernels, err := choose(linked.Kernels, q.Kernels)
	if err != nil {
		return nil, err
	}
	report := &Report{
		File: q.Source.FileName, Target: q.Target.Architecture,
		sources: readSources(q.Source, linked.Includes), stages: linked.Explanation.Stages,
	}
	request.Compile, request.Link = nil, nil
	for _, kernel := range kernels {
		request.Generate = &program.Generate{Module: linked.Module, Kernel: kernel.Name}
		made, err := generate(compiler, request)
		if err != nil {
			return nil, err
		}
		blocks := append([]program.Block{}, made.Blocks...) // so that JSON has a list
		report.Kernels = append(report.Kernels, Kernel{kernel.Name, kernel.LocalBytes, kernel.PrivateBytes, blocks, made.Bodies, made.Stages})
	}
	return report, nil
}

func choose(all []program.Kernel, names []string) ([]program.Kernel, error) {
	if len(all) == 0 {
		return nil, fmt.Errorf("%ws", ErrNoKernel)
	}
	if len(names) == 0 {
		return all, nil
	}
	var chosen []program.Kernel
	var known []string
	for _, kernel := range all {
		known = append(known, kernel.Name)
	}
	for _, name := range names {
		index := slices.Index(known, name)
		if index < 0 {
			return nil, fmt.Errorf("%w %q; it has %s", ErrNoKernel, name, strings.Join(known, ", "))
		}
		chosen = append(chosen, all[index])
	}
	return chosen, nil
}

func generate(compiler Compiler, request program.Request) (program.Explanation, error) {
	response, err := compiler(request)
	if err != nil {
		return program.Explanation{}, err
	}
	made, name := response.Explanation, request.Generate.Kernel
	if len(made.Bodies) == 0 { // A GPU keeps all kernels with the program's variables, if it has any.
		request.Generate = &program.Generate{Module: request.Generate.Module}
		if response, err = compiler(request); err != nil {
			return program.Explanation{}, err
		}
		made.Stages = response.Explanation.Stages
		made.Bodies = slices.DeleteFunc(response.Explanation.Bodies, func(body program.Body) bool {
			return body.Name != name && !slices.ContainsFunc(made.Blocks, func(block program.Block) bool { return block.Name == body.Name })
		})
	}
	if own := slices.IndexFunc(made.Bodies, func(body program.Body) bool { return body.Name == name }); own > 0 {
		made.Bodies = slices.Concat(made.Bodies[own:own+1], made.Bodies[:own], made.Bodies[own+1:])
	}
	return made, nil
}

// readSources reads only what the compiler read, whichever files #line names.
func readSources(source *program.Compile, includes map[string][32]byte) map[string][]string {
	sources := map[string][]string{}
	for path := range includes {
		if text, err := os.ReadFile(path); err == nil { // else its notes come without their lines
			sources[sourceKey(path)] = splitLines(text)
		}
	}
	sources[sourceKey(source.FileName)] = splitLines(source.Source)
	return sources
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func splitLines(text []byte) []string {
	return strings.Split(strings.TrimSuffix(lineEnds.Replace(strings.TrimPrefix(string(text), "\uFEFF")), "\n"), "\n")
}

// sourceKey is the same for the ways in which Clang spells one file's name. A file below the
// working directory has its relative name.
func sourceKey(name string) string {
	if relative, err := filepath.Rel(workingDirectory(), name); err == nil && filepath.IsLocal(relative) {
		name = relative
	} else if !filepath.IsLocal(name) && !filepath.IsAbs(name) {
		return sourceKey(filepath.Join(workingDirectory(), name))
	}
	return filepath.Clean(strings.ToValidUTF8(name, "\uFFFD"))
}

var workingDirectory = sync.OnceValue(func() string {
	directory, _ := os.Getwd() // without one, names are taken from the root
	return cmp.Or(directory, "/")
})
