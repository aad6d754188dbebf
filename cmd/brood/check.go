package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"brood/internal/contract/checking"
	"brood/internal/quantity"
)

type checkCommand struct {
	Bounds  bool     `help:"Check only what each access may reach, which costs far less."`
	JSON    bool     `help:"Print the findings as one JSON object. The program's own output then goes to standard error."`
	Program []string `arg:"" optional:"" passthrough:"partial" help:"The program and its arguments."`
}

// Help is the long description that kong shows.
func (*checkCommand) Help() string {
	return `It finds accesses out of bounds, races, reads of what nothing has written, divergent barriers, and the misuse of events and reservations, in all kernels that the program and its processes run on the CPU. The exit code is 1 if there is a finding, and else the program's.

Examples:

	brood check -- python3 examples/python/quicksort.py
	brood check --bounds --json -- ./tests > findings.json`
}

// Run runs the program, and prints the findings of its processes.
func (c *checkCommand) Run() error {
	if len(c.Program) > 0 && c.Program[0] == "--" {
		c.Program = c.Program[1:]
	}
	if len(c.Program) == 0 {
		return misuse("name a program, as in 'brood check -- PROGRAM'")
	}
	folder, err := scratchFolder("brood-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path, level, output := filepath.Join(folder, "findings"), "1", os.Stdout
	if c.Bounds {
		level = "bounds"
	}
	if c.JSON {
		output = os.Stderr
	}
	// PyOpenCL would otherwise use binaries that it has kept, which have no lines.
	status, err := runOnBrood(c.Program, folder, output, "BROOD_CHECK="+level, "BROOD_FINDINGS="+path, "PYOPENCL_NO_CACHE=1")
	if err != nil {
		return err
	}
	findings, err := readFindings(path)
	if err == nil {
		err = c.print(findings)
	}
	if status != 0 && len(findings) == 0 {
		return errors.Join(statusError(status), err)
	}
	return err
}

func readFindings(path string) (findings []checking.Finding, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("no process used Brood's CPU device, so nothing was checked; 'brood doctor' checks what the loader sees")
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); ; {
		var finding checking.Finding
		if err := decoder.Decode(&finding); errors.Is(err, io.EOF) {
			return checking.Merge(findings), nil
		} else if err != nil {
			return nil, fmt.Errorf("read the findings: %w", err)
		}
		findings = append(findings, finding)
	}
}

func (c *checkCommand) print(findings []checking.Finding) error {
	if !c.JSON {
		if len(findings) == 0 {
			stderr.Println("Checking found no mistakes.")
		}
		return printFindings(findings)
	}
	err := printJSON(map[string]any{"findings": append([]checking.Finding{}, findings...)})
	return errors.Join(err, countFindings(findings))
}

// printFindings returns an error unless there are none.
func printFindings(findings []checking.Finding) error {
	for _, finding := range findings {
		stderr.Println(finding)
		quoteLine(finding.Place)
		if finding.Other != nil && finding.Other.Place != finding.Place {
			quoteLine(finding.Other.Place)
		}
	}
	return countFindings(findings)
}

func quoteLine(place checking.Place) {
	if place.Text != "" {
		stderr.Println(fmt.Sprintf("%5d | %s", place.Line, place.Text))
	}
}

func countFindings(findings []checking.Finding) error {
	if len(findings) == 0 {
		return nil
	}
	return fmt.Errorf("checking found %s", quantity.Counted(uint64(len(findings)), "mistake"))
}
