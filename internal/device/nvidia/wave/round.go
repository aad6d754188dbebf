package wave

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"brood/internal/device/nvidia/native"
)

const (
	warpSize    = 32
	maxChildren = native.MaxRoundChildren
	// gridAlignment suits any capture.
	gridAlignment = 128
)

// Round is what the GPU is to do next: the stores, and then the grids in order.
type Round struct {
	Stores []Store
	Grids  []Grid
	// Bytes is how much of the table must be copied to the GPU first.
	Bytes int
}

// Grid runs children of one block.
type Grid struct {
	Block               int
	Groups              uint64
	Threads, LocalBytes uint32
	// Wave lacks only its context. Its addresses are offsets in the table.
	Wave native.Wave

	children []*launch
}

// NextRound describes children in a table, which must have room for the largest command. If the
// round has no grids, nothing more can run.
func (f *Family) NextRound(table []byte) Round {
	p := planner{Family: f, table: table, room: len(table), places: maxChildren}
	for len(f.ready) > 0 {
		wave := p.takeWave()
		if len(wave) == 0 {
			break
		}
		p.place(wave)
	}
	p.round.Stores, f.stores = f.stores, nil
	return p.round
}

type planner struct {
	*Family
	table        []byte
	round        Round
	room, places int
}

// takeWave takes as many of the newest ready launches as are sure to fit, in the order of their making.
func (p *planner) takeWave() []*launch {
	first := len(p.ready)
	for ; first > 0 && p.places > 0; first-- {
		if l := p.ready[first-1]; l.block != native.Marker {
			// At worst it has a grid of its own.
			needed := p.blocks[l.block].Stride + 8 + gridAlignment
			if needed > p.room {
				break
			}
			p.room -= needed
			p.places--
		}
	}
	wave := slices.Clone(p.ready[first:])
	clear(p.ready[first:])
	p.ready = p.ready[:first]
	return wave
}

func (p *planner) place(wave []*launch) {
	type kind struct{ block, threads uint32 }
	grids, first := map[kind]int{}, len(p.round.Grids)
	for _, l := range wave {
		p.pendingBytes -= uint64(l.bytes)
		if l.cancelled || l.block == native.Marker || slices.Contains(l.extent.Global[:], 0) {
			p.skip(l)
			continue
		}
		k := kind{l.block, l.chooseThreads(p.blocks[l.block].MaxGroupSize)}
		index, found := grids[k]
		if !found {
			index = len(p.round.Grids)
			grids[k] = index
			p.round.Grids = append(p.round.Grids, Grid{Block: int(k.block), Threads: k.threads})
		}
		p.round.Grids[index].children = append(p.round.Grids[index].children, l)
	}
	for i := first; i < len(p.round.Grids); i++ {
		p.describe(&p.round.Grids[i])
	}
}

// chooseThreads settles the local size, and rounds the items of a group up to one of few numbers.
func (l *launch) chooseThreads(limit uint32) uint32 {
	e := &l.extent
	if slices.Contains(e.Local[:], 0) {
		for d, size := range ChooseLocalSize(e.Global, uint64(limit)) {
			e.Local[d] = uint16(size)
		}
	}
	items := uint64(1)
	for d, size := range e.Local {
		items *= min(uint64(size), e.Global[d])
	}
	return uint32(min(max(uint64(1)<<bits.Len64(items-1), warpSize), uint64(limit)))
}

// ChooseLocalSize fills the first dimension first, whose neighbours are neighbours in memory.
// The size need not divide the range.
func ChooseLocalSize(global [3]uint64, limit uint64) (local [3]uint64) {
	room := min(limit, native.DefaultGroupSize)
	for d, size := range global {
		local[d] = min(size, room)
		room /= local[d]
	}
	return local
}

func (l *launch) groups() uint64 {
	groups := uint64(1)
	for d, size := range l.extent.Global {
		groups *= (size-1)/uint64(l.extent.Local[d]) + 1
	}
	return groups
}

// describe writes a grid's children to the table, and after them the numbers of their first groups.
func (p *planner) describe(g *Grid) {
	block := &p.blocks[g.Block]
	children := (p.round.Bytes + gridAlignment - 1) / gridAlignment * gridAlignment
	starts := children + len(g.children)*block.Stride
	p.round.Bytes = starts + 8*len(g.children)
	g.Wave = native.Wave{
		Children: uint64(children), Starts: uint64(starts), GroupsEach: g.children[0].groups(),
		Count: uint32(len(g.children)), Stride: uint32(block.Stride),
	}
	for i, l := range g.children {
		child, entry := native.Child{Extent: l.extent, Parent: uint64(len(p.running))}, p.table[children+i*block.Stride:]
		offsets := copy(entry, native.Bytes(&child))
		copy(entry[offsets:], l.arguments[:8*block.LocalBuffers])
		copy(entry[block.CaptureOffset:], l.arguments[8*block.LocalBuffers:])
		binary.NativeEndian.PutUint64(p.table[starts+8*i:], g.Groups)

		groups := l.groups()
		if groups != g.Wave.GroupsEach {
			g.Wave.GroupsEach = 0
		}
		g.Groups, g.LocalBytes = g.Groups+groups, max(g.LocalBytes, l.localBytes)
		if block.UsesQueue || l.timed {
			p.running = append(p.running, l)
		} else {
			p.leave(l.scope, false)
		}
	}
	p.children += uint64(len(g.children))
	g.children = nil
}
