package explain

import (
	"fmt"
	"slices"
	"strconv"

	"brood/internal/contract/program"
	"brood/internal/quantity"
	"brood/internal/runtime/core"
)

// Launch is the launch of a kernel whose code is explained.
type Launch struct {
	Global []uint64 `json:"global"`
	Offset []uint64 `json:"offset"`
	Local  []uint64 `json:"local"`
	// LocalFrom is "launch", "kernel" for reqd_work_group_size, or "device".
	LocalFrom string `json:"local_from"`
	// Group is Local, unless the device joins groups.
	Group                []uint64        `json:"group"`
	Variant              program.Variant `json:"variant"`
	Reason               string          `json:"reason"`
	NeedsSeparateBuffers bool            `json:"needs_separate_buffers"`
	NeedsSmallBuffers    bool            `json:"needs_small_buffers"`
}

func newLaunch(kernel program.Kernel, given core.NDRange, f core.Forecast) *Launch {
	used := f.Range.Dimensions
	launch := &Launch{
		f.Range.Global[:used], f.Range.Offset[:used], f.Range.Local[:used], "device", f.GroupSize[:used], f.Variant, f.Reason,
		f.Needs.Has(program.SeparateBuffers), f.Needs.Has(program.SmallBuffers),
	}
	if kernel.RequiredLocalSize[0] > 0 {
		launch.LocalFrom = "kernel"
	} else if given.Local != nil {
		launch.LocalFrom = "launch"
	}
	return launch
}

func (l *Launch) heading() string {
	text := "launch: global size " + sizes(l.Global)
	if slices.Max(l.Offset) > 0 {
		text += ", offset " + sizes(l.Offset)
	}
	return text + ", local size " + sizes(l.Local) + map[string]string{"kernel": " (required)", "device": " (the device's choice)"}[l.LocalFrom]
}

// launchLines says what the launch gets. The first body is the kernel's own.
func (k *Kernel) launchLines() []string {
	l := k.Launch
	lines := []string{fmt.Sprintf("gets the %s variant: %s", l.Variant, l.Reason)}
	if l.NeedsSeparateBuffers {
		lines = append(lines, "would get slower code if two of its buffers overlapped")
	}
	if l.NeedsSmallBuffers {
		lines = append(lines, fmt.Sprintf("would get slower code with a buffer of over %d GiB, in which an index of 32 bits could wrap", program.MaxSmallBufferBytes>>30))
	}
	if !slices.Equal(l.Group, l.Local) {
		lines = append(lines, "runs in longer groups, of "+sizes(l.Group)+", which the kernel cannot tell")
	}
	for _, edge := range k.Bodies[0].Edges {
		text := fmt.Sprintf("a group of %s at the range's end runs %s at a time", sizes(edge.Size), quantity.Counted(uint64(edge.Lanes), "work-item"))
		if edge.Version == program.FlatVersion {
			text += " across rows"
		}
		lines = append(lines, text)
	}
	return lines
}

func sizes(numbers []uint64) string {
	return list(numbers, "x", func(number uint64) string { return strconv.FormatUint(number, 10) })
}
