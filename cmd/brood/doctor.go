package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brood/internal/command/doctor"
	"brood/internal/command/terminal"
)

type doctorCommand struct {
	JSON bool `help:"Print the findings as JSON."`
}

// Help is the long description that kong shows.
func (*doctorCommand) Help() string {
	return "It builds and runs a kernel, and asks the OpenCL loader for its platforms. It exits with 1 if a check fails, and with 0 if there are only warnings."
}

// Run makes all checks, even after one has failed.
func (c *doctorCommand) Run() error {
	var findings []doctor.Finding
	for _, check := range doctor.Checks {
		stderr.Progress("checking the " + check.Name)
		findings = append(findings, check.Run())
	}
	if err := printResult(c.JSON, findings, describeFindings); err != nil {
		return err
	}
	if slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Failed }) {
		return errors.New("a check failed")
	}
	return nil
}

func describeFindings(findings []doctor.Finding) string {
	const statusWidth, checkWidth = 9, 10
	colours := map[doctor.Status]terminal.Colour{doctor.OK: terminal.Green, doctor.Warning: terminal.Yellow, doctor.Failed: terminal.Red}
	var text strings.Builder
	for _, f := range findings {
		lines := strings.ReplaceAll(strings.TrimSpace(f.Detail+"\n"+f.Remedy), "\n", "\n"+strings.Repeat(" ", statusWidth+checkWidth))
		fmt.Fprintf(&text, "%s%-*s%s\n", stdout.Paint(colours[f.Status], fmt.Sprintf("%-*s", statusWidth, f.Status)), checkWidth, f.Check, lines)
	}
	return text.String()
}
