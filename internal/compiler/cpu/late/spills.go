package late

import (
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
)

// stackAlignment is what the calling conventions give a frame.
const stackAlignment = 16

// AlignSpills keeps spilled vectors from straddling cache lines: LLVM learns of them too late to align the frame itself.
// That takes a frame pointer, so it is only for functions that carry a value of several registers from block to block.
func AlignSpills(module llvm.Module, m *model.Model) {
	if m.RegisterBytes() <= stackAlignment {
		return
	}
	layout := module.Layout()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			for _, phi := range block.Phis() {
				if phi.Type().Kind() == llvm.VectorKind && layout.Size(phi.Type()) > m.RegisterBytes() {
					function.Attributes().SetInt("alignstack", m.RegisterBytes())
				}
			}
		}
	}
}
