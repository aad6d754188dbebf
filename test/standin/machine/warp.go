package machine

import (
	"math"
	"math/bits"
)

// lanes has a bit for each thread of a warp.
type lanes uint32

func (m lanes) first() int { return bits.TrailingZeros32(uint32(m)) & (WarpSize - 1) }

func (m lanes) count() int { return bits.OnesCount32(uint32(m)) }

// vector is one register of all the threads of a warp.
type vector [WarpSize]uint64

// warp schedules its threads independently, as GPUs have since sm_70: each has a program counter
// of its own. Those that are furthest behind run together, so that branches join again, unless
// they seem to wait for something.
type warp struct {
	block     *block
	index     int
	registers []vector
	local     []byte
	carry     vector

	alive, atBarrier, atMeeting lanes
	// gaveWay are the lanes that do not run again until all others have had a turn.
	gaveWay lanes
	// next is where each lane goes on, but for those of the running group.
	next [WarpSize]int32
	// meetings says what the lanes of atMeeting and atBarrier wait in.
	meetings [WarpSize]*meeting
	offers   vector

	// group are the running lanes, at their instruction, and those that have not left since.
	group lanes
	at    int32
	// regroup is set when the group must be chosen anew.
	regroup bool
	// budget is what remains of the turn, in instructions.
	budget int
	// polled are the lanes that have looked for another thread's work in this turn.
	polled lanes
}

const turnLength = 2000

func (w *warp) runnable() lanes { return w.alive &^ (w.atBarrier | w.atMeeting) }

// send takes lanes out of the group, to go on at another instruction.
func (w *warp) send(moved lanes, to int32) {
	w.group &^= moved
	w.regroup = true
	for ; moved != 0; moved &= moved - 1 {
		w.next[moved.first()] = to
	}
}

// choose makes a group of the lanes that are furthest behind, and returns where the next ones are.
func (w *warp) choose() (others int32) {
	ready := w.runnable()
	if ready&^w.gaveWay == 0 {
		w.gaveWay = 0
	}
	w.at, others, w.regroup = math.MaxInt32, math.MaxInt32, false
	for m := ready &^ w.gaveWay; m != 0; m &= m - 1 {
		switch at := w.next[m.first()]; {
		case at == w.at:
			w.group |= m & -m
		case at < w.at:
			w.group, w.at, others = m&-m, at, w.at
		default:
			others = min(others, at)
		}
	}
	return others
}

func (w *warp) takeTurn() {
	code := w.block.grid.kernel.code
	w.budget, w.polled = turnLength, 0
	var last lanes
	for w.budget > 0 && w.runnable() != 0 {
		for others := w.choose(); !w.regroup && w.at < others && w.budget > 0; w.at++ {
			in := &code[w.at]
			active := w.group
			if in.guard != nil {
				active = selected(w.read(in.guard), active)
			}
			if active != 0 {
				in.run(w, active)
			}
			w.budget--
		}
		last = w.group
		w.send(last, w.at)
	}
	if last&w.polled != 0 {
		w.gaveWay |= last
	}
}

func selected(predicates *vector, among lanes) (set lanes) {
	for ; among != 0; among &= among - 1 {
		set |= lanes(predicates[among.first()]&1) << among.first()
	}
	return set
}

// poll notes an access by which threads talk to each other. Now and then it ends the turn, so that
// races show and loops that wait cost little.
func (w *warp) poll(active lanes) {
	w.polled |= active
	if w.block.grid.random.Uint64()%16 == 0 {
		w.budget = 0
	}
}

func (w *warp) exit(exiting lanes) {
	w.send(exiting, 0)
	w.alive &^= exiting
	w.block.alive -= exiting.count()
	w.holdMeetings()
	w.block.openBarrier()
}
