package model

import "brood/internal/contract/program"

// The instruction sets of x86-64.
var (
	SSE    = x86("sse", 4)
	AVX2   = x86("avx2", 8)
	AVX512 = withAVX512(x86("avx512", 16))
)

// x86 has the costs of a Zen 3.
func x86(name string, lanes int) *Model {
	return &Model{
		Name: name, Architecture: program.X86, Lanes: lanes, Registers: 16, MaskLanes: 4 * lanes, LineBytes: 64, PageBytes: 4096, CacheBytes: 512 << 10, Order: TotalStoreOrder,
		MinBypassedBytes: 64 << 20,
		Costs: Costs{
			Simple: Operation{0.25, 0.33, 1}, Multiply: Operation{1, 0.5, 4}, Real: Operation{0.4, 0.4, 4},
			Root: Operation{4, 5, 14}, Quotient: Operation{6, 12, 20}, Shuffle: 0.75,
			Load: 0.4, Store: 0.75, MaskedStore: 12, LoadLatency: 5, GatherLatency: 20,
			GatheredLane: 1, LoopedLane: 3, Line: 3, RevisitedLine: 8, Streams: 16, Atomic: 20, Call: 60, SharedCall: 200, Child: 10,
			Branch: 1.5, Misprediction: 16, Spill: 3.5, Window: 48,
		},
		Limits: usualLimits,
	}
}

// withAVX512 has half as many units for its long registers. Its costs follow from that, and are not measured.
func withAVX512(m *Model) *Model {
	m.Registers, m.MaxDuplicated = 32, 600
	m.MasksAreFree, m.GathersPay, m.ScattersPay, m.ConvertsAllIntegers, m.PermutesTwoRegisters, m.HasTernaryLogic = true, true, true, true, true, true
	c := &m.Costs
	c.Simple.Vector, c.Multiply.Vector, c.Real.Vector, c.Root.Vector, c.Quotient.Vector = 0.5, 1, 0.75, 10, 24
	c.Shuffle, c.Load, c.Store, c.MaskedStore = 1, 0.6, 1, 1
	return m
}
