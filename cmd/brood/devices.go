package main

import (
	"fmt"
	"strings"

	"brood/internal/command/terminal"
	"brood/internal/device"
	"brood/internal/quantity"
	"brood/internal/runtime/core"
)

type devicesCommand struct {
	JSON bool `help:"Print the list as JSON."`
}

type deviceList struct {
	Devices     []deviceFacts `json:"devices"`
	GPUsLeftOut string        `json:"gpus_left_out,omitempty"`
}

type deviceFacts struct {
	Number             int    `json:"number"`
	Name               string `json:"name"`
	Kind               string `json:"kind"`
	Architecture       string `json:"architecture"`
	ComputeUnits       int    `json:"compute_units"`
	Lanes              int    `json:"vector_lanes"`
	GlobalMemoryBytes  uint64 `json:"global_memory_bytes"`
	MaxBufferBytes     uint64 `json:"max_buffer_bytes"`
	LocalMemoryBytes   uint64 `json:"local_memory_bytes"`
	MaxGroupSize       uint64 `json:"max_work_group_size"`
	MaxQueueBytes      uint64 `json:"max_device_queue_bytes"`
	MaxPipePacketBytes uint64 `json:"max_pipe_packet_bytes"`
}

// Run lists the devices.
func (c *devicesCommand) Run() error {
	devices, err := core.Devices()
	if err != nil {
		return err
	}
	kinds := map[device.Kind]string{device.CPU: "cpu", device.GPU: "gpu"}
	var list deviceList
	for number, d := range devices {
		list.Devices = append(list.Devices, deviceFacts{
			Number: number, Name: d.Name, Kind: kinds[d.Kind], Architecture: d.Target.Architecture,
			ComputeUnits: d.ComputeUnits, Lanes: d.Target.Lanes,
			GlobalMemoryBytes: d.GlobalMemoryBytes, MaxBufferBytes: d.MaxAllocationBytes, LocalMemoryBytes: d.LocalMemoryBytes,
			MaxGroupSize: d.MaxGroupSize, MaxQueueBytes: d.MaxQueueBytes, MaxPipePacketBytes: uint64(d.MaxPipePacketBytes),
		})
	}
	if reason := core.MissingGPUs(); reason != nil {
		list.GPUsLeftOut = reason.Error()
	}
	return printResult(c.JSON, list, describeDevices)
}

func describeDevices(list deviceList) string {
	var text strings.Builder
	for _, d := range list.Devices {
		fmt.Fprintf(&text, "%d: %s\n", d.Number, stdout.Paint(terminal.Bold, d.Name))
		for _, row := range [][2]any{
			{"architecture", d.Architecture},
			{"compute units", d.ComputeUnits},
			{"vector lanes", d.Lanes},
			{"global memory", quantity.Bytes(d.GlobalMemoryBytes)},
			{"largest buffer", quantity.Bytes(d.MaxBufferBytes)},
			{"local memory", quantity.Bytes(d.LocalMemoryBytes)},
			{"largest work-group", d.MaxGroupSize},
			{"largest device queue", quantity.Bytes(d.MaxQueueBytes)},
			{"largest pipe packet", quantity.Bytes(d.MaxPipePacketBytes)},
		} {
			fmt.Fprintf(&text, "  %-22s%v\n", row[0], row[1])
		}
	}
	if list.GPUsLeftOut != "" {
		fmt.Fprintf(&text, "NVIDIA GPUs left out: %v\n", list.GPUsLeftOut)
	}
	return text.String()
}
