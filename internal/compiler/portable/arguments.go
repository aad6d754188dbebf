package portable

import "brood/internal/compiler/llvm"

// ArgumentBlock is the memory in which a kernel gets its arguments.
type ArgumentBlock struct {
	Slots            []Slot
	Bytes, Alignment int64
}

// Slot is the place of one argument.
type Slot struct{ Offset, Size int64 }

// LayOutArguments places the parameters of a kernel in order, each at its own alignment.
func LayOutArguments(kernel llvm.Value) ArgumentBlock {
	layout := kernel.Module().Layout()
	block := ArgumentBlock{Alignment: 8}
	for i, parameter := range kernel.Parameters() {
		size, alignment := layout.Size(parameter.Type()), layout.Alignment(parameter.Type())
		attributes := kernel.ParameterAttributes(i)
		if content := attributes.Type("byval"); !content.IsNil() {
			size, alignment = layout.Size(content), max(attributes.Int("align"), 1)
		}
		slot := Slot{AlignUp(block.Bytes, alignment), size}
		block.Slots = append(block.Slots, slot)
		block.Bytes, block.Alignment = slot.Offset+size, max(block.Alignment, alignment)
	}
	return block
}
