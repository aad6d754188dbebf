package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"sync"

	"brood/internal/terminal"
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

// kernelOutput takes what kernels print. A device has nobody to tell that a write failed, so the
// error is kept here.
type kernelOutput struct {
	// isHeld keeps the text back, to be a part of the JSON.
	isHeld bool

	mu   sync.Mutex
	held strings.Builder
	err  error
}

func (o *kernelOutput) Write(text []byte) (written int, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.isHeld {
		return o.held.Write(text)
	}
	stderr.EndProgress()
	if written, err = os.Stdout.Write(text); err != nil {
		o.err = err
	}
	return written, err
}
