package variant

import (
	"brood/internal/device"
)

// Expect implements device.Variants. It leaves out stages and parents, whose launches are unlike those of other kernels.
func (t *Table) Expect(sign device.Sign) {
	if t.policy.Tiers == All && t.mayStandIn(All) && !t.isLaunched.Load() {
		t.policy.Scheduler.expect(t, sign)
	}
}

// guess makes the code that the kernel would need for a launch like that of another kernel, which may be nil.
func (t *Table) guess(example *device.Range) {
	t.mu.Lock()
	v := t.variant(t.guessKey(example))
	if t.isLaunched.Load() || v.code != nil || v.build != nil || v.err != nil {
		t.mu.Unlock()
		return
	}
	b := t.buildOf(v)
	b.hasStarted.Store(true)
	t.mu.Unlock()
	b.run(true)
}

func (t *Table) guessKey(example *device.Range) key {
	switch {
	case t.promisesImages: // there is no guessing at the formats
		return quickKey
	case !t.isShort() && (example == nil || !t.isPlainlyLarge(example)):
		return quickKey
	case t.kernel.RequiredLocalSize[0] > 0:
		size := t.kernel.RequiredLocalSize
		example = &device.Range{Dimensions: len(size), Global: size, Local: size}
	case example == nil:
		return commonCaseKey.lean(&need{})
	}
	n := t.needOf(example, nil, example.Local[0] != 0)
	return n.ideal(!t.kernel.MentionsGroups).lean(&n)
}
