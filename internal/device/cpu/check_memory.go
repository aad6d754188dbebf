package cpu

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"brood/internal/device"
	"brood/internal/device/cpu/native"
)

// Released memory is held back within these limits, so that a pointer to it still tells what it was.
const maxQuarantinedBytes, maxQuarantined = 256 << 20, 4096

// region is an object that a checked kernel may reach.
type region struct {
	start, bytes uint64
	// noun introduces it in a finding.
	noun                               string
	isReadOnly, isReleased, isTheHosts bool
}

func (r region) end() uint64 { return r.start + r.bytes }

func (r region) object() native.Object {
	object := native.Object{Start: r.start, Bytes: r.bytes, IsWritable: !r.isReadOnly, IsWatched: !r.isReleased, End: r.end() + 1}
	if r.isReleased {
		object.Bytes = 0
	}
	if r.isTheHosts { // whose next object may begin at its end
		object.End--
	}
	return object
}

// checkedMemory is the memory of a device with checks.
type checkedMemory struct {
	*memory
	region region
}

var _ device.Confinable = (*checkedMemory)(nil)

// registry knows all checkedMemory of the process.
type registry struct {
	mutex sync.Mutex
	all   map[*checkedMemory]struct{}
	// quarantine has released memory, oldest first.
	quarantine       []*checkedMemory
	quarantinedBytes uint64
}

var checked = registry{all: map[*checkedMemory]struct{}{}}

func (r *registry) add(m *memory) *checkedMemory {
	added := &checkedMemory{m, region{start: m.Address(), bytes: uint64(len(m.bytes)), noun: "a buffer", isTheHosts: m.allocation == native.Allocation{}}}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.all[added] = struct{}{}
	return added
}

func (m *checkedMemory) Confine(offset, size uint64, isReadOnly bool) {
	checked.mutex.Lock()
	defer checked.mutex.Unlock()
	m.region = region{start: m.Address() + offset, bytes: size, noun: "a shared allocation", isReadOnly: isReadOnly}
}

func (m *checkedMemory) Release() {
	r := &checked
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if m.region.isTheHosts {
		delete(r.all, m)
		return
	}
	m.region.isReleased = true
	r.quarantine, r.quarantinedBytes = append(r.quarantine, m), r.quarantinedBytes+m.region.bytes
	for r.quarantinedBytes > maxQuarantinedBytes || len(r.quarantine) > maxQuarantined {
		oldest := r.quarantine[0]
		r.quarantine, r.quarantinedBytes = slices.Delete(r.quarantine, 0, 1), r.quarantinedBytes-oldest.region.bytes
		delete(r.all, oldest)
		oldest.memory.Release()
	}
}

func (r *registry) appendRegions(regions []region) []region {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for m := range r.all {
		regions = append(regions, m.region)
	}
	return regions
}

// unite sorts regions, and makes one of those that overlap or touch, since a pointer could then belong to either.
func unite(regions []region) (united []region) {
	slices.SortFunc(regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	for _, next := range regions {
		if len(united) == 0 || next.start > united[len(united)-1].end() {
			united = append(united, next)
			continue
		}
		last := &united[len(united)-1]
		last.bytes = max(last.end(), next.end()) - last.start
		last.isReadOnly, last.isTheHosts = last.isReadOnly && next.isReadOnly, last.isTheHosts || next.isTheHosts
	}
	return united
}

// regionAt searches united regions. A pointer may be at the end of its own.
func regionAt(regions []region, address uint64) (region, bool) {
	after := sort.Search(len(regions), func(i int) bool { return regions[i].start > address })
	if after == 0 || address >= regions[after-1].object().End {
		return region{}, false
	}
	return regions[after-1], true
}
