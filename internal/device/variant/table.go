// Package variant keeps the table of a kernel's variants for a device, and decides which to make and when.
//
// A launch gets the best code that there is, or else quick code. Time spent without them earns lean code and then the ideal
// variant, which are made in the background. Only a launch that would lose by quick code waits for lean code.
package variant

import (
	"slices"
	"sync"
	"sync/atomic"

	"brood/internal/contract/program"
	"brood/internal/device"
)

// Tiers says which code launches may get.
type Tiers uint8

// The choices of tiers.
const (
	// Tuned makes each launch wait for the code that it would get in the end. Nothing is made in the background.
	Tuned Tiers = iota
	// All starts with the code that is soonest there.
	All
	// Lean and Quick keep to that tier, for the kernels that can have it.
	Lean
	Quick
)

// Policy is what a device wants of its tables. With the zero value a kernel has only tuned, generic code.
type Policy struct {
	// Specialises is set when promises make code faster.
	Specialises bool
	Tiers       Tiers

	// The rest is for All. Workers is how many groups run at once.
	Workers   int
	Scheduler *Scheduler
	// Changed is called when the State of some successor has.
	Changed func()
}

// Table implements device.Variants.
type Table struct {
	kernel                   *program.Kernel
	builder                  device.Builder
	policy                   Policy
	hasPipes, promisesImages bool
	imageModes               imageModes

	loaded               snapshot
	isLaunched, isClosed atomic.Bool

	mu            sync.Mutex
	variants      map[key]*variant
	ignoresGroups bool // is false until some code has told
	hasWarned     bool
}

// NewTable returns a table that has only what a program binary has brought.
func NewTable(kernel *program.Kernel, builder device.Builder, policy Policy) *Table {
	t := &Table{kernel: kernel, builder: builder, policy: policy, variants: map[key]*variant{}}
	takes := func(kind program.ParameterKind) bool {
		return slices.ContainsFunc(kernel.Parameters, func(p program.Parameter) bool { return p.Kind == kind })
	}
	t.hasPipes = len(kernel.Ports) > 0 || takes(program.Pipe)
	t.promisesImages = policy.Specialises && takes(program.Image)
	if code, found := builder.Stored(); found && code.IsQuick {
		t.variant(quickKey).receive(code)
	} else if found {
		t.variant(genericKey).receive(code)
	}
	return t
}

func (t *Table) variant(k key) *variant {
	v := t.variants[k]
	if v == nil {
		v = &variant{table: t, key: k}
		t.variants[k] = v
	}
	return v
}

// mayStandIn is false where no other code could take over: stages hold their pipes, and children have their parent's code.
func (t *Table) mayStandIn(tiers Tiers) bool {
	return tiers != Tuned && !t.hasPipes && !t.kernel.Enqueues && t.kernel.AutorunUnits == 0
}

// Choose implements device.Variants.
func (t *Table) Choose(launch *device.Launch, arguments device.Arguments) error {
	_, err := t.fit(launch, arguments, t.policy.Tiers)
	return err
}

func (t *Table) fit(launch *device.Launch, arguments device.Arguments, tiers Tiers) (*variant, error) {
	r := &launch.Range
	for hasOwnLocalSize := r.Local[0] != 0; ; {
		n := t.needOf(r, arguments, hasOwnLocalSize)
		chosen, successor, err := t.find(&n, tiers)
		if err != nil {
			return nil, err
		}
		launch.Kernel, launch.Successor = *chosen.kernel.Load(), successor
		if r.Local[0] != 0 {
			return chosen, nil
		}
		r.Local = launch.Kernel.ChooseLocalSize(r.Global, t.kernel.UniformGroups) // which may call for other code
	}
}

// find returns a variant that is loaded.
func (t *Table) find(n *need, tiers Tiers) (chosen *variant, successor device.Successor, err error) {
	for _, v := range t.loaded.all() {
		if v.isBestFor(n) {
			return v, nil, nil
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.decide(n, tiers)
}

// Generic implements device.Variants.
func (t *Table) Generic(mustBeTuned bool) (program.Code, error) {
	if t.policy.Tiers == All { // a host that keeps binaries is mostly a library, which builds more than it runs
		t.policy.Scheduler.doubt(t)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	v, err := t.generic(mustBeTuned)
	if err != nil {
		return program.Code{}, err
	}
	return *v.code, nil
}

// LoadGeneric implements device.Variants.
func (t *Table) LoadGeneric() (device.Kernel, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	v, err := t.generic(true)
	if err != nil {
		return nil, err
	}
	return v.load()
}

func (t *Table) generic(mustBeTuned bool) (*variant, error) {
	v := t.variant(genericKey)
	if v.code == nil && !mustBeTuned && t.mayStandIn(t.policy.Tiers) {
		v = t.variant(quickKey)
	}
	if v.code == nil {
		if err := t.await(v); err != nil {
			return nil, t.builder.Failed(err)
		}
	}
	return v, nil
}

// Close implements device.Variants.
func (t *Table) Close() { t.isClosed.Store(true) }
