package main

import (
	"fmt"
	"os"
	"strings"

	"brood/internal/core"
	"brood/internal/program"
	"brood/internal/quantity"
)

type explainCommand struct {
	Source sourceFlags `embed:""`
	Kernel []string    `short:"k" placeholder:"NAME" help:"Explain only this kernel."`
}

// Run prints a paragraph for each kernel.
func (c *explainCommand) Run() error {
	built, err := c.Source.build()
	if err != nil {
		return err
	}
	defer built.Release()
	names := c.Kernel
	if len(names) == 0 {
		if names, err = kernelNames(built); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := explainKernel(built, name); err != nil {
			return err
		}
	}
	return nil
}

func explainKernel(built *core.Program, name string) error {
	kernel, err := built.NewKernel(name)
	if err != nil {
		return blame(err)
	}
	defer kernel.Release()
	reports, err := kernel.Reports(built.Devices()[0])
	if err != nil {
		return err
	}
	description := kernel.Description()
	var text strings.Builder
	fmt.Fprintf(&text, "kernel %s: %s of local variables, about %s of private memory\n",
		name, quantity.Bytes(description.LocalBytes), quantity.Bytes(description.PrivateBytes))
	for _, report := range reports {
		fmt.Fprintf(&text, "  %s: %s\n", report.Kernel, describeReport(report))
	}
	_, err = os.Stdout.WriteString(text.String())
	return err
}

func describeReport(report program.GroupReport) string {
	text := counted(uint64(report.Lanes), "work-item") + " at a time, in " + counted(uint64(report.Regions), "region")
	if report.Waits {
		text += "; gives way while it waits"
	}
	if report.Fallback != "" {
		text += "; not vectorized: " + report.Fallback
	}
	return text
}

func counted(count uint64, noun string) string {
	switch {
	case count == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"):
		return fmt.Sprintf("%d %ses", count, noun)
	default:
		return fmt.Sprintf("%d %ss", count, noun)
	}
}
