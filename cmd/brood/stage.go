package main

import (
	"strings"

	"brood/internal/runtime/core"
)

// stage is one launch of a run.
type stage struct {
	kernel *core.Kernel
	size   core.NDRange
}

func (s *stage) name() string { return s.kernel.Description().Name }

func (s *stage) workItems() uint64 {
	items := uint64(1)
	for _, size := range s.size.Global {
		items *= size
	}
	return items
}

func (c *runCommand) planStages(built *core.Program) ([]*stage, error) {
	requests := c.Kernel
	if len(requests) == 0 {
		var err error
		if requests, err = kernelNames(built); err != nil {
			return nil, err
		}
		if len(requests) > 1 {
			return nil, misuse("choose with --kernel among the file's kernels: %s", strings.Join(requests, ", "))
		}
	}
	stages := make([]*stage, len(requests))
	for i, request := range requests {
		var err error
		if stages[i], err = c.planStage(built, request); err != nil {
			return nil, err
		}
	}
	return stages, nil
}

func kernelNames(built *core.Program) ([]string, error) {
	kernels, err := built.Kernels()
	if err != nil {
		return nil, err
	}
	if len(kernels) == 0 {
		return nil, misuse("the file has no kernels")
	}
	names := make([]string, len(kernels))
	for i := range kernels {
		names[i] = kernels[i].Name
	}
	return names, nil
}

func (c *runCommand) planStage(built *core.Program, request string) (*stage, error) {
	name, sizes := rangeText{c.Global, c.Local, c.Offset}.forKernel(request)
	kernel, err := built.NewKernel(name)
	if err != nil {
		return nil, blame(err)
	}
	size, err := sizes.parse()
	return &stage{kernel, size}, err
}
