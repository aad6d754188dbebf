package plan

import (
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/flow"
)

// UnevenWalks lists the loops in which lanes walk along rows whose ends their ids decide. Those are mostly of one length.
func UnevenWalks(gang *access.Gang) []*flow.Loop {
	loops := slices.DeleteFunc(slices.Clone(gang.Shapes.Graph.Loops), func(loop *flow.Loop) bool {
		return !gang.Shapes.IsDivergent(loop) || gang.WalkSteps(loop) == 0
	})
	if len(loops) == 0 {
		return nil
	}
	p := newProfile(gang)
	return slices.DeleteFunc(loops, func(loop *flow.Loop) bool { return p.bodies[loop].walkSteps == 0 })
}
