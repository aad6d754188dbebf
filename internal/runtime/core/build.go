package core

import (
	"errors"
	"os"
	"slices"
	"strings"

	"brood/internal/contract/program"
	"brood/internal/toolchain/binary"
)

// Build, Compile and Link return when they are done. With no devices named they work on all.
// ErrBuildFailed and ErrInvalidOptions mean that they were tried, and that BuildInfo has the log.

// Build makes an executable from the program's source or binaries.
func (p *Program) Build(devices []*Device, options string) error {
	if p.linked {
		return refuse(ErrInvalidOperation, "a program that came from linking cannot be built")
	}
	return p.produce(devices, options, func(d *Device, stored *binary.Program) outcome {
		switch {
		case p.source != nil:
			return p.context.ask(d, program.Request{Compile: p.compileJob(options, nil), Link: &program.Link{}})
		case stored.Kind == binary.Executable:
			return outcome{binary: stored}
		default:
			return p.context.ask(d, program.Request{Link: &program.Link{Modules: [][]byte{stored.Module}}})
		}
	})
}

// Compile makes an object for Link from the program's source. Headers maps include names to text.
func (p *Program) Compile(devices []*Device, options string, headers map[string][]byte) error {
	if p.source == nil {
		return refuse(ErrInvalidOperation, "the program has no source to compile")
	}
	return p.produce(devices, options, func(d *Device, _ *binary.Program) outcome {
		return p.context.ask(d, program.Request{Compile: p.compileJob(options, headers)})
	})
}

// Link joins objects and libraries into a new program. If the link was tried and failed, it
// returns the program too, for its log.
func (c *Context) Link(devices []*Device, options string, inputs []*Program) (*Program, error) {
	if len(inputs) == 0 {
		return nil, refuse(ErrInvalidValue, "there are no programs to link")
	}
	devices, err := choose(devices, c.devices)
	if err != nil {
		return nil, err
	}
	modules := map[*Device][][]byte{}
	var linkable []*Device
	for _, d := range devices {
		if modules[d], err = c.modulesOf(inputs, d); err != nil {
			return nil, err
		}
		if modules[d] != nil {
			linkable = append(linkable, d)
		}
	}
	if linkable == nil {
		return nil, refuse(ErrInvalidOperation, "none of the programs is a compiled object or a library")
	}
	p := c.newProgram(devices)
	p.linked = true
	return p, p.produce(linkable, options, func(d *Device, _ *binary.Program) outcome {
		return c.ask(d, program.Request{Link: &program.Link{Modules: modules[d], Options: options}})
	})
}

// modulesOf returns the module of every input for a device, or nil if none has one.
func (c *Context) modulesOf(inputs []*Program, d *Device) ([][]byte, error) {
	var modules [][]byte
	for _, input := range inputs {
		if input.context != c {
			return nil, refuse(ErrInvalidContext, "a program to link is of another context")
		}
		b, err := input.snapshot(d)
		if err == nil && b.status != Building && b.binary != nil && b.binary.Kind != binary.Executable {
			modules = append(modules, b.binary.Module)
		}
	}
	if modules != nil && len(modules) != len(inputs) {
		return nil, refuse(ErrInvalidOperation, "only %d of the %d programs are compiled objects or libraries", len(modules), len(inputs))
	}
	return modules, nil
}

func (p *Program) compileJob(options string, headers map[string][]byte) *program.Compile {
	if p.il != nil {
		return &program.Compile{Source: p.source.Text, FileName: p.source.FileName, IsIL: true, Constants: p.specializations(), Options: options}
	}
	directory, _ := os.Getwd() // without one, only relative includes fail, and the log names them
	return &program.Compile{
		Source: p.source.Text, FileName: p.source.FileName, Headers: headers, Options: options, Directory: directory,
	}
}

// outcome is the result of a build, compile or link for one device.
type outcome struct {
	binary *binary.Program
	log    string
	kind   error // of the failure, if any
	isNew  bool  // the compiler has done the job, and no cache
}

// produce replaces the program's binary on each device with what the job makes. The job runs
// without the program's lock.
func (p *Program) produce(devices []*Device, options string, job func(d *Device, stored *binary.Program) outcome) error {
	devices, err := choose(devices, p.devices)
	if err != nil {
		return err
	}
	if devices, err = p.beginBuild(devices, options); err != nil {
		return err
	}
	for _, d := range devices {
		before, _ := p.snapshot(d) // the device has been checked
		result := job(d, before.binary)
		p.endBuild(d, result)
		if result.kind != nil && err == nil {
			err = refuse(result.kind, "%s", strings.TrimSpace(result.log))
		}
	}
	return err
}

// beginBuild returns all the devices that the build is for.
func (p *Program) beginBuild(named []*Device, options string) ([]*Device, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	devices := p.withHeirs(named)
	if p.kernels > 0 {
		return nil, refuse(ErrInvalidOperation, "the program still has %d kernels; release them first", p.kernels)
	}
	for _, d := range devices {
		if p.builds[d].status == Building {
			return nil, refuse(ErrInvalidOperation, "the program is being built already")
		}
	}
	for _, d := range devices {
		b := p.builds[d]
		b.status, b.options, b.log = Building, options, ""
		b.isOwn = b.isOwn || slices.Contains(named, d)
		b.dropExecutable()
	}
	return devices, nil
}

func (p *Program) endBuild(d *Device, result outcome) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.builds[d]
	b.log = result.log
	if result.kind != nil {
		b.status = BuildFailed
		if p.source != nil {
			b.binary = nil
		}
		return
	}
	b.status, b.binary = Built, result.binary
	if b.binary.Kind == binary.Executable {
		b.executable = newExecutable(p.context, d, b.binary, result.isNew)
	}
}

// ask has the compiler do a Compile or Link request.
func (c *Context) ask(d *Device, request program.Request) outcome {
	request.Target = d.Target
	response, err := consult(c.options.Compiler, &request)
	switch {
	case errors.Is(err, ErrInvalidOptions):
		return outcome{log: "error: " + err.Error() + "\n", kind: ErrInvalidOptions}
	case errors.Is(err, ErrOutOfHostMemory):
		return outcome{log: "error: " + err.Error() + "\n", kind: ErrOutOfHostMemory}
	case err != nil:
		return outcome{log: "error: " + err.Error() + "\n", kind: ErrBuildFailed}
	case response.Failure == program.InvalidOptions:
		return outcome{log: response.Log, kind: ErrInvalidOptions}
	case response.Failure != program.NoFailure:
		return outcome{log: response.Log, kind: ErrBuildFailed}
	}
	made := &binary.Program{Kind: binary.Object, Module: response.Module}
	if response.Library {
		made.Kind = binary.Library
	} else if request.Link != nil {
		made.Kind, made.Kernels, made.VariableBytes = binary.Executable, response.Kernels, response.VariableBytes
		made.Channels = response.Channels
	}
	return outcome{binary: made, log: response.Log, isNew: !response.WasCached}
}
