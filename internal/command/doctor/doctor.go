// Package doctor tries each thing that Brood depends on, and says how to mend what does not work.
package doctor

import (
	"fmt"
	"os"
	"strings"

	"brood/internal/runtime/setting"
)

// Status is how a check went.
type Status string

// The statuses. With a Warning, kernels still run.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Finding is the result of a check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Check is one row of the table.
type Check struct {
	Name string
	run  func(setting.Settings) Finding
}

// Checks has the loader last, since that opens other vendors' libraries in this process.
var Checks = []Check{
	{"settings", checkSettings},
	{"compiler", checkCompiler},
	{"cache", checkCache},
	{"gpu", checkGPU},
	{"loader", checkLoader},
}

// Run makes the check.
func (c Check) Run() Finding {
	settings, _ := setting.Load() // checkSettings tells of bad values
	finding := c.run(settings)
	finding.Check = c.Name
	return finding
}

func fine(format string, values ...any) Finding {
	return Finding{Status: OK, Detail: fmt.Sprintf(format, values...)}
}

func trouble(status Status, detail any, remedy string) Finding {
	return Finding{Status: status, Detail: fmt.Sprint(detail), Remedy: remedy}
}

func checkSettings(setting.Settings) Finding {
	if _, err := setting.Load(); err != nil {
		return trouble(Failed, err, "Correct the value, or unset the variable.")
	}
	var set []string
	for _, variable := range setting.Table() {
		if value := os.Getenv(variable.Name); value != "" {
			set = append(set, variable.Name+"="+value)
		}
	}
	if set == nil {
		return fine("all have their defaults")
	}
	return fine("%s", strings.Join(set, "\n"))
}

// quoted makes a path one word of a shell's command.
func quoted(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }
