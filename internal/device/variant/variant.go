package variant

import (
	"sync/atomic"

	"brood/internal/contract/program"
	"brood/internal/device"
)

// variant is one row of a table. It exists from when it is first thought of, so mostly it has no code.
type variant struct {
	table *Table
	key   key
	// kernel is set once the code has been loaded. From then on, code and its facts can be read with no lock.
	kernel atomic.Pointer[device.Kernel]
	tally  tally

	// The table's lock guards the rest.
	code *program.Code
	// reliesOn has the promises of the key that the code has made use of.
	reliesOn                                    key
	ignoresGroups, hasLongLoops, runsItemByItem bool
	// build is nil unless the code has been asked for and is not there yet, and err unless that has failed.
	build                   *build
	err                     error
	wasRecalled, wasAwaited bool
	// wasEarnedBefore is set when earlier processes have lacked the code for long enough. That is how a program
	// gets it that always ends sooner than a build in the background would.
	wasEarnedBefore bool
}

func (v *variant) job() program.Generate { return v.table.job(v.key) }

func (v *variant) receive(code program.Code) {
	v.code, v.reliesOn = &code, key{commonRanges: v.key.commonRanges, loneLocalBytes: v.key.loneLocalBytes, images: v.key.images}
	for _, report := range code.Reports {
		v.reliesOn.buffers |= report.Needs
		if report.Kernel != v.table.kernel.Name {
			continue
		}
		v.ignoresGroups, v.hasLongLoops, v.runsItemByItem = report.IgnoresGroups, report.HasLongLoops, report.RunsItemByItem
		if report.IsSpecialised {
			v.reliesOn.localSize = v.key.localSize
		}
	}
	v.table.ignoresGroups = v.table.ignoresGroups || v.ignoresGroups
}

// recall looks in the cache, once.
func (v *variant) recall() {
	if v.wasRecalled || v.code != nil || v.build != nil {
		return
	}
	v.wasRecalled = true
	if code, found := v.table.builder.Recall(v.job()); found {
		v.receive(code)
	} else if v.key.isTuned() && v.table.policy.Tiers == All {
		v.wasEarnedBefore = v.tally.resume(v.table.builder.TimeSpent(v.job()))
	}
}

// load needs the code.
func (v *variant) load() (device.Kernel, error) {
	if loaded := v.kernel.Load(); loaded != nil {
		return *loaded, nil
	}
	loaded, err := v.table.builder.Load(v.code.Bytes)
	if err != nil {
		return nil, err
	}
	v.kernel.Store(&loaded)
	all := append([]*variant{v}, v.table.loaded.all()...)
	v.table.loaded.Store(&all)
	return loaded, nil
}

// serves needs the code.
func (v *variant) serves(n *need) bool { return n.keeps(v.reliesOn, v.ignoresGroups) }

// isBestFor reports whether a variant has code for a launch, and no other could be faster.
func (v *variant) isBestFor(n *need) bool {
	if !v.key.isTuned() || v.key.images != n.images || !v.serves(n) {
		return false
	}
	ideal := n.ideal(v.ignoresGroups)
	return v.key == ideal || (v.key.commonRanges || !ideal.commonRanges) && (v.key.isLone() || !ideal.isLone()) &&
		(v.reliesOn.localSize == ideal.localSize || !ideal.isSpecialised()) &&
		n.keptOf(ideal.buffers&^v.key.buffers) == 0
}

// rank orders the variants that serve a launch, by their likely speed.
func (v *variant) rank() (rank int) {
	for _, holds := range [...]bool{
		!v.key.isQuick(), v.key.images != anyImages, v.key.isTuned(), v.key.commonRanges, v.key.isSpecialised() || v.key.isLone(),
		v.key.buffers.Has(program.SeparateBuffers), v.key.buffers.Has(program.SmallBuffers),
	} {
		if rank *= 2; holds {
			rank++
		}
	}
	return rank
}

// snapshot is a list that is read with no lock, and so is only ever replaced.
type snapshot struct{ atomic.Pointer[[]*variant] }

func (s *snapshot) all() []*variant {
	if all := s.Load(); all != nil {
		return *all
	}
	return nil
}
