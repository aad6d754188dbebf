package model

// The instruction sets of x86-64.
var (
	SSE    = &Model{Name: "sse", Lanes: 4, Registers: 16, LineBytes: 64, PageBytes: 4096, Order: TotalStoreOrder}
	AVX2   = &Model{Name: "avx2", Lanes: 8, Registers: 16, LineBytes: 64, PageBytes: 4096, Order: TotalStoreOrder}
	AVX512 = &Model{
		Name: "avx512", Lanes: 16, Registers: 32, LineBytes: 64, PageBytes: 4096, Order: TotalStoreOrder,
		MasksAreFree: true, GathersPay: true, ScattersPay: true, ConvertsAllIntegers: true, PermutesTwoRegisters: true, HasTernaryLogic: true,
	}
	X86 = []*Model{SSE, AVX2, AVX512}
)
