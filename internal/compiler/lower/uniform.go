package lower

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// rangeWords is the size of the library's brood_range, in 64-bit words.
const rangeWords = 10

// The calls that take the range of a child, and the places of that range and of the block's kernel.
var rangeTakers = []struct {
	name                   string
	rangeIndex, blockIndex int
}{
	{portable.EnqueueFunction, 2, 6},
	{"__brood_block_sub_group_count", 0, 1},
}

// RequireUniformChildren holds child launches to -cl-uniform-work-group-size. Each range goes through
// the library, which spoils it if its local size does not divide it, or chooses a local size that does.
func RequireUniformChildren(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for _, taker := range rangeTakers {
		for _, call := range callsOf(module.Function(taker.name)) {
			b.Before(call)
			uniform := inSpace(b, variable(b, b.Context.Int(64).Array(rangeWords), 8), portable.Generic)
			callTargetIntrinsic(b, "__brood_uniform_range", b.Context.Void(),
				uniform, call.Operand(taker.rangeIndex), call.Operand(taker.blockIndex))
			call.SetOperand(taker.rangeIndex, uniform)
		}
	}
}
