package brood

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"sync"

	"brood/internal/host/rescue"
	"brood/internal/runtime/core"
	"brood/internal/runtime/session"
)

// Program is a built program.
type Program struct {
	device *Device
	built  *core.Program
	log    string
	// generated holds, by a kernel's name, the last range for which its code was generated.
	generated sync.Map
}

// Build builds OpenCL C, a SPIR-V module, or a program binary from [Program.Binary] or from "brood build".
//
// Each option is one word, such as "-DSIZE=8" or "-Imy headers". The language is OpenCL C 3.0
// unless one names another. A fault in the source or the options gives a [*BuildError].
func (d *Device) Build(ctx context.Context, source string, options ...string) (*Program, error) {
	return d.build(ctx, core.Source{Text: []byte(source)}, options)
}

// BuildFile is [Device.Build] for a file. Diagnostics name it, and quoted includes are found beside it.
func (d *Device) BuildFile(ctx context.Context, path string, options ...string) (*Program, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return d.build(ctx, core.Source{Text: text, FileName: path}, options)
}

func (d *Device) build(ctx context.Context, source core.Source, words []string) (*Program, error) {
	options := session.BuildOptions(words, "")
	p, err := await(ctx, func() (*Program, error) {
		built, log, err := d.session.Build(source, options)
		return &Program{device: d, built: built, log: log}, buildFailure(err, log)
	})
	if err != nil {
		return nil, err // a program holds nothing outside Go's heap until a kernel is launched
	}
	if err := d.adopt(p.built); err != nil {
		return nil, err
	}
	return p, nil
}

// buildFailure turns the core's error into the package's.
func buildFailure(err error, log string) error {
	if !errors.Is(err, core.ErrBuildFailed) && !errors.Is(err, core.ErrInvalidOptions) {
		return err
	}
	return blameCompiler(&BuildError{log})
}

// blameCompiler replaces the failure of a job for the compiler, if there is no compiler.
func blameCompiler(err error) error {
	if missing := core.CheckCompiler(); missing != nil {
		return missing
	}
	return err
}

// Log returns the compiler's warnings, if any.
func (p *Program) Log() string { return p.log }

// Binary returns a program binary with the code of every kernel. On this type of machine
// [Device.Build] takes it, and its kernels run, without the compiler.
func (p *Program) Binary(ctx context.Context) ([]byte, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	encoded, err := await(ctx, func() ([]byte, error) { return session.Binary(p.built) })
	return slices.Clone(encoded), err
}

// Close frees the program's code once its launches have ended.
func (p *Program) Close() { p.device.release(p.built) }

func (p *Program) check() error { return p.device.check(p.built, p.device, "program") }

// generate keeps the compiler's work, which can take seconds, within the caller's context.
func (p *Program) generate(ctx context.Context, kernel *core.Kernel, size core.NDRange) error {
	name := kernel.Description().Name
	if last, _ := p.generated.Load(name); reflect.DeepEqual(last, size) {
		return nil
	}
	_, err := await(ctx, func() (struct{}, error) { return struct{}{}, p.device.queues.Host.Generate(kernel, size) })
	switch {
	case err == nil:
		p.generated.Store(name, size)
	case errors.Is(err, core.ErrNoExecutable):
		return blameCompiler(&BuildError{err.Error()})
	}
	return err
}

// await returns what work does, unless the context ends first. Then the work is left to finish.
func await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var none, value T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer rescue.Into(&err)
		value, err = work()
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
