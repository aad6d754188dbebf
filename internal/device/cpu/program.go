package cpu

import (
	"fmt"
	"sync"
	"sync/atomic"

	"brood/internal/contract/checking"
	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/loader"
	"brood/internal/device/cpu/native"
)

// kernelPrefix begins the symbol of a kernel's descriptor.
const kernelPrefix = "kernel."

// Variables lie apart, so that a write past the end of one meets no kernel's descriptor.
var kernelArena, variableArena loader.Arena

// loadedProgram implements device.Program.
type loadedProgram struct {
	pool       native.Pool
	perfFolder string
	tracer     *tracer
	// variables is nil if the program has none.
	variables *loader.Image

	mutex  sync.RWMutex
	images []*loader.Image
	// withdrawals take the kernels away from the debugger and the tracer.
	withdrawals []func()
}

// kernel implements device.Kernel.
type kernel struct {
	name    string
	program *loadedProgram
	code    native.Kernel
	// image holds the code, with that of the blocks.
	image *loader.Image

	parameters []program.Parameter
	onlyRead   []int
	// checks is nil unless the code has some.
	checks *checking.Table

	argumentBytes, localBytes uint64
	// localOffsets are the places of local buffers in the argument block.
	localOffsets []uint64

	// itemPicoseconds is what a work-item is expected to take, or zero before the first launch.
	itemPicoseconds atomic.Uint32
	lastChoice      atomic.Pointer[choice]
}

// Load implements device.Device.
func (d *Device) Load(variables []byte) (device.Program, error) {
	p := &loadedProgram{pool: d.pool, perfFolder: d.perfFolder, tracer: d.tracer}
	if len(variables) == 0 {
		return p, nil
	}
	image, err := variableArena.Load(variables, native.Symbol)
	if err != nil {
		return nil, fmt.Errorf("load the program-scope variables: %w", err)
	}
	p.variables, p.images = image, []*loader.Image{image}
	return p, nil
}

func (p *loadedProgram) resolve(name string) (uint64, bool) {
	if p.variables != nil {
		if address, found := p.variables.Resolve(name); found {
			return address, true
		}
	}
	address, found := native.Symbol(name)
	if p.tracer != nil {
		address = native.Traced(address)
	}
	return address, found
}

func (p *loadedProgram) loadCode(code []byte) (*loader.Image, error) {
	if p.perfFolder != "" {
		return loader.LoadForProfiler(code, p.resolve, p.perfFolder)
	}
	return kernelArena.Load(code, p.resolve)
}

func (p *loadedProgram) LoadKernel(description *program.Kernel, code []byte) (device.Kernel, error) {
	image, err := p.loadCode(code)
	if err != nil {
		return nil, fmt.Errorf("load kernel %s: %w", description.Name, err)
	}
	descriptor, _ := image.Export(kernelPrefix + description.Name)
	k := &kernel{
		name:          description.Name,
		program:       p,
		image:         image,
		parameters:    description.Parameters,
		onlyRead:      description.OnlyRead,
		argumentBytes: description.ArgumentBytes,
		localBytes:    description.LocalBytes,
	}
	if k.code, err = native.KernelAt(descriptor); err == nil {
		k.checks, err = readChecks(image)
	}
	if err != nil {
		image.Release()
		return nil, fmt.Errorf("load kernel %s: %w", description.Name, err)
	}
	for _, parameter := range description.Parameters {
		if parameter.Kind == program.LocalBuffer {
			k.localOffsets = append(k.localOffsets, parameter.Offset)
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.images = append(p.images, image)
	p.withdrawals = append(p.withdrawals, native.ShowDebugger(image.PlacedObject()))
	if p.tracer != nil {
		if err := p.traceKernels(image); err != nil {
			return nil, fmt.Errorf("trace kernel %s: %w", description.Name, err)
		}
	}
	return k, nil
}

// literal finds a string in the program's code or variables.
func (p *loadedProgram) literal(address uint64) (string, bool) {
	p.mutex.RLock()
	defer p.mutex.RUnlock()
	for _, image := range p.images {
		if text, found := image.String(address); found {
			return text, true
		}
	}
	return "", false
}

// line finds the source of an instruction in any variant, since a launch may have changed its code.
func (p *loadedProgram) line(address uint64) string {
	p.mutex.RLock()
	defer p.mutex.RUnlock()
	for _, image := range p.images {
		if line := image.Line(address); line != "" {
			return line
		}
	}
	return ""
}

func (p *loadedProgram) Release() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, withdraw := range p.withdrawals {
		withdraw()
	}
	for _, image := range p.images {
		image.Release()
	}
	p.images, p.withdrawals = nil, nil
}

func (k *kernel) ChooseLocalSize(global [3]uint64, uniform bool) [3]uint64 {
	last := k.lastChoice.Load()
	if last == nil || last.global != global || last.uniform != uniform {
		last = &choice{global, k.program.pool.ChooseLocalSize(k.code, global, uniform), uniform}
		k.lastChoice.Store(last)
	}
	return last.local
}

// GroupSize implements device.GroupJoiner.
func (k *kernel) GroupSize(r *device.Range) [3]uint64 { return k.program.pool.GroupSize(k.code, r) }

type choice struct {
	global, local [3]uint64
	uniform       bool
}

func (k *kernel) GroupLimit() (uint64, string) { return native.MaxGroupSize, "the CPU takes no more" }
