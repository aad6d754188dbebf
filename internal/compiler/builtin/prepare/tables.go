package main

import "brood/internal/compiler/llvm"

// boundTableLookups keeps every index into one of libclc's tables inside it. libclc computes indices
// from NaN and huge arguments too, and then discards what it read. That is safe on a GPU, whose
// conversions saturate, but on a CPU sinh(NAN) would read far outside the table.
func boundTableLookups(libclc llvm.Module) {
	b := libclc.Context().NewBuilder()
	defer b.Dispose()
	layout := libclc.Layout()
	for table := range libclc.Globals() {
		for _, lookup := range table.Users() {
			if lookup.Opcode() != llvm.GetElementPtr {
				continue
			}
			index := lookup.Operand(1)
			if index.Opcode() == llvm.SExt || index.Opcode() == llvm.ZExt {
				index = index.Operand(0) // narrow indices make faster gathers
			}
			b.Before(lookup)
			index = b.Resize(index, b.Context.Int(32), false)
			last := layout.Size(table.ContentType())/layout.Size(lookup.SourceType()) - 1
			bounded := b.IntrinsicOn("llvm.umin", b.Freeze(index), b.Int32(last))
			lookup.SetOperand(1, b.Resize(bounded, lookup.Operand(1).Type(), false))
		}
	}
}
