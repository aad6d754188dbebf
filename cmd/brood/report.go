package main

import (
	"encoding/json"
	"fmt"
	"time"

	"brood/internal/command/array"
	"brood/internal/quantity"
	"brood/internal/runtime/core"
)

// runReport is what `brood run --json` prints.
type runReport struct {
	Kernels []launchReport `json:"kernels"`
	Buffers []bufferReport `json:"buffers"`
	Printed string         `json:"printed"`
}

type launchReport struct {
	Name         string  `json:"name"`
	WorkItems    uint64  `json:"work_items"`
	Children     uint64  `json:"child_launches"`
	Milliseconds float64 `json:"milliseconds"`
}

type bufferReport struct {
	Name   string          `json:"name"`
	Type   string          `json:"type"`
	Shape  []uint64        `json:"shape"`
	Values json.RawMessage `json:"values"`
}

func reportLaunch(s *stage, launch *core.Event) (launchReport, error) {
	profile, err := launch.Profile()
	return launchReport{
		Name: s.name(), WorkItems: s.workItems(), Children: launch.Children(),
		Milliseconds: float64(profile.Completed-profile.Started) / float64(time.Millisecond),
	}, err
}

func (r launchReport) String() string {
	return fmt.Sprintf("%s: %s and %s in %.3f ms",
		r.Name, quantity.Counted(r.WorkItems, "work-item"), quantity.Counted(r.Children, "child launch"), r.Milliseconds)
}

func (r *runReport) addBuffer(name string, result array.Array) error {
	values, err := result.MarshalJSON()
	r.Buffers = append(r.Buffers, bufferReport{name, result.Scalar.Name, append([]uint64{}, result.Shape...), values})
	return err
}
