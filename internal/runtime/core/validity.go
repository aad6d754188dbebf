package core

import (
	"math"

	"github.com/tidwall/btree"
)

// placeSet has a bit for each place of a context.
type placeSet uint64

const (
	maxPlaces = 64
	// everywhere is where bytes are valid until they are first written.
	everywhere placeSet = math.MaxUint64
)

func only(place int) placeSet { return 1 << place }

func (s placeSet) has(place int) bool { return s&only(place) != 0 }

// run is a range of bytes that are up to date in the same places.
type run struct {
	start, end uint64
	valid      placeSet
}

// validity tells which copies of each byte of a buffer are up to date.
type validity struct {
	size uint64
	// runs are keyed by their starts, and each ends where the next starts. Neighbours differ.
	runs btree.Map[uint64, placeSet]
}

func (v *validity) start(size uint64, valid placeSet) {
	v.size = size
	v.runs.Set(0, valid)
}

func (v *validity) at(offset uint64) (valid placeSet) {
	v.runs.Descend(offset, func(_ uint64, found placeSet) bool { valid = found; return false })
	return valid
}

// runFrom is the rest of the run that holds an offset.
func (v *validity) runFrom(offset uint64) run {
	r := run{offset, v.size, v.at(offset)}
	v.runs.Ascend(offset+1, func(next uint64, _ placeSet) bool { r.end = next; return false })
	return r
}

// find lists the parts of a box that are valid in a wanted set of places, in order.
func (v *validity) find(area box, wanted func(placeSet) bool) (found []run) {
	for start, end := area.rowFrom(area.offset); start < end; {
		r := v.runFrom(start)
		if wanted(r.valid) {
			r.end = min(r.end, end)
			found = append(found, r)
		}
		start, end = area.rowFrom(r.end)
	}
	return found
}

// set changes a part that find has listed.
func (v *validity) set(part run, valid placeSet) {
	next := v.at(part.end)
	v.runs.Delete(part.start)
	v.runs.Delete(part.end)
	if part.start == 0 || v.at(part.start-1) != valid {
		v.runs.Set(part.start, valid)
	}
	if part.end < v.size && next != valid {
		v.runs.Set(part.end, next)
	}
}
