package main

import (
	"strings"

	"brood/internal/quantity"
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

// planStage reads NAME[:GLOBAL[/LOCAL]]. A kernel with sizes of its own takes none from the flags.
func (c *runCommand) planStage(built *core.Program, request string) (*stage, error) {
	global, local, offset := c.Global, c.Local, c.Offset
	name, sizes, hasSizes := strings.Cut(request, ":")
	if hasSizes {
		global, local, _ = strings.Cut(sizes, "/")
		offset = ""
	}
	s := &stage{}
	var err error
	if s.kernel, err = built.NewKernel(name); err != nil {
		return nil, blame(err)
	}
	if s.size.Global, err = parseSizes(global); err != nil {
		return nil, misuse("the global size: %w", err)
	}
	if s.size.Local, err = parseSizes(local); err != nil {
		return nil, misuse("the local size: %w", err)
	}
	if s.size.Offset, err = parseSizes(offset); err != nil {
		return nil, misuse("the offset: %w", err)
	}
	return s, nil
}

// parseSizes reads numbers between crosses or commas, such as 640x480. It gives nil for no text.
func parseSizes(text string) ([]uint64, error) {
	if text == "" {
		return nil, nil
	}
	var sizes []uint64
	for part := range strings.SplitSeq(strings.ReplaceAll(text, ",", "x"), "x") {
		size, err := quantity.Parse(part)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}
