package model

import "brood/internal/contract/program"

// NEON is the instruction set of every arm64 processor. It has no masked access, so LLVM branches around each lane of one.
// The costs are estimates for a core with two vector units, and are not measured.
var NEON = &Model{
	Name: "neon", Architecture: program.ARM64, Lanes: 4, Registers: 32, MaskLanes: 16, LineBytes: 64, PageBytes: 4096, CacheBytes: 512 << 10, Order: Weak,
	ConvertsAllIntegers: true,
	Costs: Costs{
		Simple: Operation{0.33, 0.5, 2}, Multiply: Operation{1, 1, 4}, Real: Operation{0.5, 0.5, 3},
		Root: Operation{4, 8, 12}, Quotient: Operation{8, 16, 16}, Shuffle: 0.5,
		Load: 0.5, Store: 1, MaskedStore: 8, LoadLatency: 5, GatherLatency: 16,
		GatheredLane: 1.5, LoopedLane: 3, Line: 3, RevisitedLine: 8, Streams: 16, Atomic: 20, Call: 60, SharedCall: 200, Child: 10,
		Branch: 2, Misprediction: 12, Spill: 3.5, Window: 32,
	},
	Limits: usualLimits,
}
