package core

import (
	"errors"
	"sync/atomic"
	"time"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/toolchain/client"
)

// deviceKernel is a kernel of an executable. It is the device.Builder of its own variants.
type deviceKernel struct {
	executable  *executable
	description *program.Kernel
	variants    device.Variants
	// position is among the launchable kernels.
	position   int
	wasCreated atomic.Bool
}

func (k *deviceKernel) Stored() (program.Code, bool) {
	code, found := k.executable.stored[k.description.Name]
	return code, found
}

func (k *deviceKernel) Recall(job program.Generate) (program.Code, bool) {
	if memory, ok := k.executable.context.options.Compiler.(Memory); ok {
		if response := memory.Recall(k.executable.request(job)); response != nil {
			return codeOf(job, response), true
		}
	}
	return program.Code{}, false
}

func (k *deviceKernel) Generate(job program.Generate, inBackground bool) (program.Code, error) {
	return k.executable.generate(job, inBackground)
}

// Load may come from the background, and so after the program's end.
func (k *deviceKernel) Load(code []byte) (device.Kernel, error) {
	x := k.executable
	if !x.codeLife.hold() {
		return nil, errKernelReleased
	}
	defer x.codeLife.drop(callNow)
	loaded, err := x.load()
	if err != nil {
		return nil, err
	}
	kernel, err := loaded.LoadKernel(k.withPorts(), code)
	if err != nil {
		return nil, fromDevice("loading kernel "+k.description.Name, err)
	}
	return kernel, nil
}

func (k *deviceKernel) TimeSpent(job program.Generate) time.Duration {
	if memory, ok := k.executable.context.options.Compiler.(Memory); ok {
		return memory.TimeSpent(k.executable.request(job))
	}
	return 0
}

func (k *deviceKernel) NoteTimeSpent(job program.Generate, spent time.Duration) {
	if memory, ok := k.executable.context.options.Compiler.(Memory); ok {
		memory.NoteTimeSpent(k.executable.request(job), spent)
	}
}

func (k *deviceKernel) Failed(cause error) error {
	return k.executable.generationFailed("kernel "+k.description.Name, cause)
}

// Warn has nothing to say where tuned code has come in a binary, which is meant to run with no compiler.
func (k *deviceKernel) Warn(cause error) {
	if stored, found := k.Stored(); found && !stored.IsQuick && errors.Is(cause, client.ErrMissing) {
		return
	}
	x := k.executable
	x.mu.Lock()
	defer x.mu.Unlock()
	x.warnings += "warning: kernel " + k.description.Name + " keeps to slower code, as faster code cannot be generated: " + cause.Error() + "\n"
}

func (k *deviceKernel) maxGroupSize() (uint64, error) {
	x := k.executable
	if !x.device.KernelsLimitGroups {
		return x.device.MaxGroupSize, nil
	}
	if !x.life.hold() {
		return 0, errKernelReleased
	}
	defer x.life.drop(callNow)
	loaded, err := k.variants.LoadGeneric()
	if err != nil {
		return 0, err
	}
	limit, _ := loaded.GroupLimit()
	return limit, nil
}
