package pass

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"brood/internal/contract/program"
)

// Switch names an optional pass, or a choice that a pass may make.
type Switch string

// switches is filled while packages are initialised, and only read afterwards.
var switches = map[string]bool{}

// NewSwitch is for the declarations of a package's variables.
func NewSwitch(name string) Switch {
	switches[name] = true
	return Switch(name)
}

// Switches lists all that can be switched off.
func Switches() []string { return slices.Sorted(maps.Keys(switches)) }

// Runner holds what one request asks of all tables. The zero value just runs them.
type Runner struct {
	program.Passes
	// Observe, unless it is nil, sees the IR after each pass.
	Observe func(pass string, ir IR)
	// Times has what each pass took by itself, without the passes that it ran.
	Times []program.PassTime

	nested time.Duration
}

// Check refuses the names in Off that nothing answers to.
func (r *Runner) Check() error {
	for _, name := range r.Off {
		if !switches[name] {
			return fmt.Errorf("BROOD_PASSES has no-%s, but only these can be switched off: %s", name, strings.Join(Switches(), ", "))
		}
	}
	return nil
}

// Allows reports whether something has not been switched off.
func (r *Runner) Allows(s Switch) bool { return !slices.Contains(r.Off, string(s)) }

// Measure runs a step, and adds its time to Times if that is wanted.
func (r *Runner) Measure(name string, step func() error) error {
	if !r.Time {
		return step()
	}
	index := slices.IndexFunc(r.Times, func(entry program.PassTime) bool { return entry.Pass == name })
	if index < 0 {
		index, r.Times = len(r.Times), append(r.Times, program.PassTime{Pass: name})
	}
	start, before := time.Now(), r.nested
	err := step()
	took := time.Since(start)
	r.Times[index].Took += took - (r.nested - before)
	r.nested = before + took
	return err
}

func (r *Runner) show(name string, subject Subject) error {
	if r.Observe == nil && !r.Verify {
		return nil
	}
	return r.Measure("dump and verify", func() error {
		ir := subject.IR()
		if r.Observe != nil {
			r.Observe(name, ir)
		}
		return ir.Module.Verify()
	})
}
