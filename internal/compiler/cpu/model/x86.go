package model

// The instruction sets of x86-64.
var (
	SSE    = &Model{Name: "sse", Lanes: 4, Registers: 16, LineBytes: 64, PageBytes: 4096, Order: TotalStoreOrder, Limits: x86Limits}
	AVX2   = &Model{Name: "avx2", Lanes: 8, Registers: 16, LineBytes: 64, PageBytes: 4096, Order: TotalStoreOrder, Limits: x86Limits}
	AVX512 = &Model{
		Name: "avx512", Lanes: 16, Registers: 32, LineBytes: 64, PageBytes: 4096, Order: TotalStoreOrder, Limits: x86Limits,
		MasksAreFree: true, GathersPay: true, ScattersPay: true, ConvertsAllIntegers: true, PermutesTwoRegisters: true, HasTernaryLogic: true,
		PermuteIntrinsic: "llvm.x86.avx512.vpermi2var.d.512",
	}
	X86 = []*Model{SSE, AVX2, AVX512}
)

var x86Limits = Limits{MaxInterleavedStride: 32, MaxMaskedFactor: 4, LanesPerLoopedStore: 8}
