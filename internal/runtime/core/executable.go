package core

import (
	"context"
	"crypto/sha256"
	"errors"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/toolchain/binary"
)

// variables is the name under which the code of program-scope variables is generated and stored.
const variables = ""

// executable is a linked program on one device. It generates and loads each kernel's code when
// the device asks for it.
type executable struct {
	life lifetime
	// codeLife lasts until the autorun kernels have stopped too. Its end closes unloaded.
	codeLife lifetime
	unloaded chan struct{}
	context  *Context
	device   *Device
	binary   *binary.Program

	digest func() [sha256.Size]byte // of the module
	// isNew is set when the compiler has just seen the program for the first time, so that no cache has its code.
	isNew bool

	stored                map[string]program.Code // what the binary has for the device
	variableCode          lazy[program.Code]
	kernels               map[string]*deviceKernel
	loaded                lazy[device.Program]
	encoded, encodedTuned func() []byte

	// The host can launch some kernels, and the program starts the others.
	launchable  []program.Kernel
	autorun     []*deviceKernel
	stopAutorun lazy[context.CancelFunc]
	channels    lazy[[]*Pipe]

	mu       sync.Mutex
	warnings string
	log      string // of the last failure to generate code
}

func newExecutable(c *Context, d *Device, linked *binary.Program, isNew bool) *executable {
	x := &executable{
		context: c, device: d, binary: linked, unloaded: make(chan struct{}), isNew: isNew,
		stored: linked.CodeFor(d.Target), kernels: map[string]*deviceKernel{},
	}
	x.digest = sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256(linked.Module) })
	x.encoded, x.encodedTuned = sync.OnceValue(func() []byte { return x.encode(false) }), sync.OnceValue(func() []byte { return x.encode(true) })
	for i := range linked.Kernels {
		description := &linked.Kernels[i]
		k := &deviceKernel{executable: x, description: description, position: len(x.launchable)}
		x.kernels[description.Name], k.variants = k, d.backend.NewVariants(description, k)
		if description.AutorunUnits > 0 {
			x.autorun = append(x.autorun, k)
		} else {
			x.launchable = append(x.launchable, *description)
		}
	}
	if stored, found := x.stored[variables]; found {
		x.variableCode.value.Store(&stored)
	}
	x.life.begin(x.end)
	x.codeLife.begin(func(func(func())) {
		if loaded := x.loaded.value.Load(); loaded != nil {
			(*loaded).Release()
		}
		close(x.unloaded)
	})
	x.expectKernels()
	return x
}

func (x *executable) end(call func(func())) {
	for _, k := range x.kernels {
		k.variants.Close()
	}
	if pipes := x.channels.value.Load(); pipes != nil {
		releaseChannels(*pipes)
	}
	x.codeLife.release()
	x.endAutorun(call)
}

func (x *executable) request(job program.Generate) *program.Request {
	job.Module, job.Digest = x.binary.Module, x.digest()
	return &program.Request{Target: x.device.Target, Generate: &job}
}

func codeOf(job program.Generate, response *program.Response) program.Code {
	return program.Code{Bytes: response.Code, Reports: response.Reports, IsQuick: job.Tier == program.Quick}
}

func (x *executable) generate(job program.Generate, inBackground bool) (program.Code, error) {
	request := x.request(job)
	if request.InBackground = inBackground; !inBackground {
		x.context.deadlocks.generating.Add(1)
		defer x.context.deadlocks.generating.Add(-1)
	}
	response, err := consult(x.context.options.Compiler, request)
	if err != nil {
		return program.Code{}, err
	}
	if response.Failure != program.NoFailure {
		return program.Code{}, errors.New(strings.TrimSpace(response.Log))
	}
	return codeOf(job, response), nil
}

// generateVariables returns no code for a program that has none.
func (x *executable) generateVariables() (program.Code, error) {
	if x.binary.VariableBytes == 0 {
		return program.Code{}, nil
	}
	return x.variableCode.get(func() (program.Code, error) {
		code, err := x.generate(program.Generate{Kernel: variables}, false)
		if err != nil {
			return code, x.generationFailed("the program-scope variables", err)
		}
		return code, nil
	})
}

func (x *executable) generationFailed(subject string, cause error) error {
	message := "cannot generate the code of " + subject + ": " + cause.Error()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.log = "error: " + message + "\n"
	return refuse(ErrNoExecutable, "%s", message)
}

func (x *executable) generationLog() string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.warnings + x.log
}

// encode makes a binary with all code in it. A kernel whose code cannot be generated now is left
// to be generated from the module by whoever launches it.
func (x *executable) encode(mustBeTuned bool) []byte {
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	var mu sync.Mutex
	all := map[string]program.Code{}
	add := func(name string, generate func() (program.Code, error)) {
		group.Go(func() error {
			code, err := generate()
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				all[name] = code
			}
			return err
		})
	}
	if x.binary.VariableBytes > 0 {
		add(variables, x.generateVariables)
	}
	for name, k := range x.kernels {
		add(name, func() (program.Code, error) { return k.variants.Generic(mustBeTuned) })
	}
	_ = group.Wait() // the build log has the reason
	return x.binary.WithCode(x.device.Target, all).Encode()
}

// load starts the program on its device. The caller holds the executable.
func (x *executable) load() (device.Program, error) {
	return x.loaded.get(func() (device.Program, error) {
		code, err := x.generateVariables()
		if err != nil {
			return nil, err
		}
		loaded, err := x.device.backend.Load(code.Bytes)
		if err != nil {
			return nil, fromDevice("loading the program", err)
		}
		return loaded, nil
	})
}
