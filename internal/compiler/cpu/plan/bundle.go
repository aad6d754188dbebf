package plan

import (
	"math"

	"brood/internal/compiler/pass"
	"brood/internal/contract/program"
)

// ChildrenInLanes lets the small children of a block share a vector.
var ChildrenInLanes = pass.NewSwitch("children-in-lanes")

// minGainInLanes allows for what the estimate cannot see: children differ more than neighbouring items do, and are often too few.
const minGainInLanes = 1.5

// SideBySide says how many children of a block run in the lanes of a gang, and when that pays.
type SideBySide struct {
	Lanes, MinChildren, MaxItems int
}

// ForChildren plans for an item function that runs a whole child. That has a loop over the child's items if the block
// has a layout of its own, and otherwise it is one item. The result has no lanes if children had better run in turn,
// which the runtime does by calls, unless the block can be inlined into a loop.
func (p Planner) ForChildren(own Candidate, canBeInlined bool) SideBySide {
	if p.Waits {
		return SideBySide{}
	}
	code := newProfile(p.Analyse(Layout{}))
	gang, inTurn := p.bestWidthFor(code, Layout{}), p.price(code, Layout{Lanes: 1}).Cycles
	if !canBeInlined {
		inTurn += p.Model.Costs.Child
	}
	if gang.Cycles*minGainInLanes > inTurn || code.privateBytes > maxPrivateBytesInLanes {
		return SideBySide{}
	}
	chosen := SideBySide{Lanes: gang.Lanes, MinChildren: max(2, int(math.Ceil(float64(gang.Lanes)*gang.Cycles/inTurn))), MaxItems: 1}
	if own.Lanes > 1 { // a child on its own pays for a whole gang
		chosen.MaxItems = max(program.MinCommonWidth-1, int(own.Cycles*float64(own.Lanes)/(minGainInLanes*gang.Cycles/iterations)))
	}
	return chosen
}
