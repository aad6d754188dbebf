package main

import (
	"fmt"
	"os"
	"strings"

	"brood/internal/core"
	"brood/internal/quantity"
)

type devicesCommand struct{}

// Run prints a paragraph for each device.
func (devicesCommand) Run() error {
	devices, err := core.Devices()
	if err != nil {
		return err
	}
	var text strings.Builder
	for number, d := range devices {
		fmt.Fprintf(&text, "%d: %s\n", number, d.Name)
		for _, row := range [][2]any{
			{"architecture", d.Target.Architecture},
			{"compute units", d.ComputeUnits},
			{"vector lanes", d.Target.Lanes},
			{"global memory", quantity.Bytes(d.GlobalMemoryBytes)},
			{"largest buffer", quantity.Bytes(d.MaxAllocationBytes)},
			{"local memory", quantity.Bytes(d.LocalMemoryBytes)},
			{"largest work-group", d.MaxGroupSize},
			{"largest device queue", quantity.Bytes(d.MaxQueueBytes)},
			{"largest pipe packet", quantity.Bytes(uint64(d.MaxPipePacketBytes))},
		} {
			fmt.Fprintf(&text, "  %-22s%v\n", row[0], row[1])
		}
	}
	if reason := core.MissingGPUs(); reason != nil {
		fmt.Fprintf(&text, "NVIDIA GPUs left out: %v\n", reason)
	}
	_, err = os.Stdout.WriteString(text.String())
	return err
}
