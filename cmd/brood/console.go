package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"

	"brood/internal/command/terminal"
)

// Results go to standard output, and all else to standard error.
var (
	stdout = terminal.New(os.Stdout)
	stderr = terminal.New(os.Stderr)
)

// printResult prints a command's result as JSON, or as describe has it for people.
func printResult[T any](asJSON bool, result T, describe func(T) string) error {
	if asJSON {
		return printJSON(result)
	}
	stderr.EndProgress()
	_, err := os.Stdout.WriteString(describe(result))
	return err
}

// printJSON prints one line.
func printJSON(result any) error {
	stderr.EndProgress()
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

var severity = regexp.MustCompile(`(?m)^(\S.*?: )?((?:fatal )?error|warning):`)

// printLog prints the compiler's log, if there is one.
func printLog(log string) {
	if log == "" {
		return
	}
	stderr.Println(severity.ReplaceAllStringFunc(strings.TrimSpace(log), func(match string) string {
		parts, colour := severity.FindStringSubmatch(match), terminal.Red
		if parts[2] == "warning" {
			colour = terminal.Yellow
		}
		return stderr.Paint(terminal.Bold, parts[1]) + stderr.Paint(colour, parts[2]+":")
	}))
}
