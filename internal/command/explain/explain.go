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
	"brood/internal/runtime/core"
)

// ErrNoKernel is wrapped by Ask's error when the source lacks a kernel that was named, or has none.
var ErrNoKernel = errors.New("the file has no kernel")

// Compiler does a request, and makes an error of any failure.
type Compiler func(program.Request) (*program.Response, error)

// Question says what to explain.
type Question struct {
	Target   program.Target
	Source   *program.Compile
	Subjects []Subject
	// Forecast is called for each kernel that has a range, in order.
	Forecast func(kernel string, size core.NDRange, imageModes []uint32) (core.Forecast, error)
	// Images has formats and samplers, by the names of their parameters.
	Images map[string]string
	// Stages keeps the code after each pass, which a page needs.
	Stages bool
}

// Subject is a kernel, and the range of a launch, which may be nil.
type Subject struct {
	Kernel string
	Range  *core.NDRange
}

// AllKernels stands for each kernel of the source, as a Subject's.
const AllKernels = ""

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
	Costliest    []Share         `json:"costliest"`
	Launch       *Launch         `json:"launch,omitempty"`
	Blocks       []program.Block `json:"blocks"`
	Bodies       []program.Body  `json:"bodies"`

	stages []program.Stage
}

// Ask builds the source, and generates each kernel.
func Ask(compiler Compiler, q Question) (*Report, error) {
	linked, err := compiler(program.Request{Target: q.Target, Explain: &program.Explain{Stages: q.Stages}, Compile: q.Source, Link: &program.Link{}})
	if err != nil {
		return nil, err
	}
	if err := q.checkImages(linked.Kernels); err != nil {
		return nil, err
	}
	report := &Report{
		File: q.Source.FileName, Target: q.Target.Architecture,
		sources: readSources(q.Source, linked.Includes), stages: linked.Explanation.Stages,
	}
	for _, subject := range q.Subjects {
		kernels, err := choose(linked.Kernels, subject.Kernel)
		if err != nil {
			return nil, err
		}
		for _, kernel := range kernels {
			explained, err := q.explainKernel(compiler, linked.Module, kernel, subject.Range)
			if err != nil {
				return nil, err
			}
			report.Kernels = append(report.Kernels, explained)
		}
	}
	return report, nil
}

func choose(all []program.Kernel, name string) ([]program.Kernel, error) {
	if len(all) == 0 {
		return nil, fmt.Errorf("%ws", ErrNoKernel)
	}
	if name == AllKernels {
		return all, nil
	}
	if index := slices.IndexFunc(all, func(kernel program.Kernel) bool { return kernel.Name == name }); index >= 0 {
		return all[index:][:1], nil
	}
	return nil, fmt.Errorf("%w %q; it has %s", ErrNoKernel, name, list(all, ", ", func(kernel program.Kernel) string { return kernel.Name }))
}

func (q Question) explainKernel(compiler Compiler, module []byte, kernel program.Kernel, size *core.NDRange) (Kernel, error) {
	explained := Kernel{Name: kernel.Name, LocalBytes: kernel.LocalBytes, PrivateBytes: kernel.PrivateBytes}
	modes, err := q.imageModes(kernel)
	if err != nil {
		return explained, err
	}
	job, asked := program.Generate{Kernel: kernel.Name, ImageModes: modes}, program.Explain{Stages: q.Stages}
	if size != nil {
		forecast, err := q.Forecast(kernel.Name, *size, modes)
		if err != nil {
			return explained, err
		}
		run := program.Range(forecast.Range)
		run.Local = forecast.GroupSize
		job, asked.Launch, explained.Launch = forecast.Job, &run, newLaunch(kernel, *size, forecast)
	}
	job.Module = module
	made, err := generate(compiler, program.Request{Target: q.Target, Explain: &asked, Generate: &job})
	explained.Blocks = append([]program.Block{}, made.Blocks...) // so that JSON has a list
	explained.Costliest, explained.Bodies, explained.stages = costliest(made.Bodies), made.Bodies, made.Stages
	return explained, err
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
	if !source.IsIL {
		sources[sourceKey(source.FileName)] = splitLines(source.Source)
	}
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
