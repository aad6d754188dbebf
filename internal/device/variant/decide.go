package variant

import (
	"cmp"
	"slices"
	"time"

	"brood/internal/contract/program"
	"brood/internal/device"
)

const (
	// maxSpecialised bounds the local sizes that get code of their own, for a program that tries them all.
	maxSpecialised = 4
	maxStepAside   = time.Second
)

// decide finds code for a launch when the best is not loaded. The caller holds the lock, which is free while it waits.
func (t *Table) decide(n *need, tiers Tiers) (chosen *variant, successor device.Successor, err error) {
	if !t.isLaunched.Swap(true) && tiers == All {
		t.policy.Scheduler.noteLaunch(n.Range)
	}
	if t.bestMade(n) == nil { // so a failure is tried again
		for _, v := range t.variants {
			v.err = nil
		}
	}
	var ideal *variant
	for {
		ideal = t.recall(n, tiers)
		if chosen = ideal; ideal.code == nil || !ideal.serves(n) {
			chosen = t.bestMade(n)
		}
		if chosen != nil {
			if _, err := chosen.load(); err != nil {
				return nil, nil, err
			}
			if chosen == ideal || chosen.isBestFor(n) {
				return chosen, nil, nil
			}
		}
		awaited := t.toAwait(n, tiers, ideal, chosen)
		if awaited == nil {
			if tiers == All && chosen != nil && chosen.key.isQuick() && t.stepAside(t.underWay(n, ideal)) {
				continue
			}
			break
		}
		err = cmp.Or(t.await(awaited), err)
	}
	if chosen == nil {
		return nil, nil, t.builder.Failed(cmp.Or(err, ideal.err))
	}
	if err != nil {
		t.warn(err)
	}
	if tiers == All {
		successor = t.successorOf(chosen, ideal, n)
	}
	return chosen, successor, nil
}

// recall returns the variant that a launch should get in the end. It looks in the cache for that, and then for stand-ins.
func (t *Table) recall(n *need, tiers Tiers) *variant {
	if tiers == Quick && t.mayStandIn(tiers) {
		return t.variant(quickKey)
	}
	wanted := t.idealKey(n)
	ideal := t.variant(wanted)
	if tiers == Lean && t.mayStandIn(tiers) {
		ideal = t.variant(wanted.lean(n))
	}
	ideal.recall()
	if ideal.code == nil && tiers == All {
		for _, k := range [...]key{n.withImages(commonCaseKey), wanted.forAnySize(n), n.withImages(genericKey), wanted.lean(n), quickKey} {
			if best := t.bestMade(n); n.keepsRange(k, t.ignoresGroups) && (best == nil || best.key.isSlowFor(wanted)) {
				t.variant(k).recall()
			}
		}
	}
	if wanted != t.idealKey(n) { // some code has told that the kernel ignores its groups
		return t.recall(n, tiers)
	}
	return ideal
}

func (t *Table) idealKey(n *need) key {
	ideal := n.ideal(t.ignoresGroups)
	ideal.buffers = n.keptOf(ideal.buffers)
	if sizes := t.specialisedSizes(); len(sizes) >= maxSpecialised && !ideal.isLone() && !slices.Contains(sizes, ideal.localSize) {
		ideal = ideal.forAnySize(n)
	}
	if own := t.variants[ideal]; own != nil && own.code != nil && !own.serves(n) {
		return n.withImages(genericKey)
	}
	return ideal
}

// specialisedSizes lists the local sizes that have code or a build.
func (t *Table) specialisedSizes() (sizes [][3]uint64) {
	for k, v := range t.variants {
		if (v.code != nil || v.build != nil) && k.isSpecialised() && !slices.Contains(sizes, k.localSize) {
			sizes = append(sizes, k.localSize)
		}
	}
	return sizes
}

func (t *Table) bestMade(n *need) (best *variant) {
	for _, v := range t.variants {
		if v.code == nil || !v.serves(n) {
			continue
		}
		if v.isBestFor(n) {
			return v
		}
		if best == nil || v.rank() > best.rank() {
			best = v
		}
	}
	return best
}

// toAwait returns a variant that has no code and has not failed, or nil if the launch must go on with what there is.
func (t *Table) toAwait(n *need, tiers Tiers, ideal, made *variant) *variant {
	if ideal.code == nil && ideal.err == nil && (tiers != All || ideal.wasEarnedBefore) {
		return ideal
	}
	if made != nil && !made.key.isSlowFor(ideal.key) {
		return nil
	}
	next, quick := t.afterQuickCode(n, ideal, tiers), t.variant(quickKey)
	switch {
	case next.code == nil && next.err == nil && (!t.mayStandIn(tiers) || quick.err != nil || t.wouldLoseByQuickCode(n, made, next)):
		return next
	case made == nil && t.mayStandIn(tiers) && quick.err == nil:
		return quick
	default:
		return nil
	}
}

// stepAside waits for a successor that is surely needed, if another build can use the core that quick code would take.
// It does so once, and not for long.
func (t *Table) stepAside(successor *variant) bool {
	if successor == nil || successor.wasAwaited || !successor.tally.isEarnedTwice() || !t.policy.Scheduler.hasOtherWork() {
		return false
	}
	successor.wasAwaited = true
	done := successor.build.done
	t.mu.Unlock()
	defer t.mu.Lock()
	defer t.policy.Scheduler.await(false)()
	select {
	case <-done:
	case <-time.After(maxStepAside):
	}
	return true
}

// afterQuickCode returns the variant that a launch can have soonest, of those that are much faster than quick code.
func (t *Table) afterQuickCode(n *need, ideal *variant, tiers Tiers) *variant {
	if tiers != All || !t.mayStandIn(tiers) {
		return ideal
	}
	if started := t.underWay(n, ideal); started != nil {
		return started
	}
	if lean := t.variant(ideal.key.lean(n)); lean.err == nil && (lean.code == nil || lean.serves(n)) {
		return lean
	}
	return ideal
}

// underWay returns a variant for the launch whose build has started, unless all such are slow. It prefers lean code.
func (t *Table) underWay(n *need, ideal *variant) (found *variant) {
	for _, v := range t.variants {
		if v.build != nil && v.build.hasStarted.Load() && !v.key.isSlowFor(ideal.key) && n.keeps(v.key, t.ignoresGroups) && (found == nil || found.key.isTuned()) {
			found = v
		}
	}
	return found
}

// wouldLoseByQuickCode counts the time to make that code, if quick is nil.
func (t *Table) wouldLoseByQuickCode(n *need, quick, next *variant) bool {
	if quick != nil {
		return t.wouldBeStuckIn(quick, n)
	}
	isNearlyThere := next.key.tier == program.Lean && next.build != nil && t.isShort() // as near as quick code, on average
	return isNearlyThere || t.isPlainlyLarge(n.Range)
}

// successorOf returns the variant that a launch on a stand-in earns, if any.
func (t *Table) successorOf(standIn, ideal *variant, n *need) device.Successor {
	next, price := ideal, tunedFactor*priceOver(standIn)
	if standIn.key.isSlowFor(ideal.key) {
		next, price = t.afterQuickCode(n, ideal, All), priceOver(standIn)
	}
	if next.err != nil {
		return nil
	}
	if next.tally.setPrice(price); next == ideal || ideal.err != nil {
		return next
	}
	ideal.tally.setPrice(tunedFactor * price)
	return ladder{next, ideal}
}

func (t *Table) warn(cause error) {
	if !t.hasWarned && !t.isClosed.Load() {
		t.hasWarned = true
		t.builder.Warn(cause)
	}
}
