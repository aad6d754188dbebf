package spirv

import (
	"encoding/json"
	"fmt"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/program"
)

// hostName spells a parameter's type. SPIR-V's integers have no sign, so int and uint are both i32, which hosts
// take as they do a typedef.
func hostName(t *typ) string {
	switch {
	case t.kind == integer:
		return fmt.Sprint("i", t.bits)
	case t.kind == vector && t.element.kind == integer:
		return fmt.Sprint("i", t.element.bits, "x", t.ir.Len())
	case t.kind == pointer && t.element.kind&(integer|vector) != 0:
		return hostName(t.element) + "*"
	default:
		return t.String()
	}
}

// layouts lists types as program.Parameter's Element does.
type layouts struct {
	*reader
	list    []program.Type
	indices map[*typ]int
}

// describeElement tells hosts the layout of a parameter's value, or of what it points to.
func (r *reader) describeElement(attributes llvm.Attributes, t *typ) {
	if t.kind == pointer {
		t = t.element
	}
	if t.kind&(number|composite) == 0 || r.module.Layout().Size(t.ir) == 0 {
		return
	}
	l := layouts{reader: r, indices: map[*typ]int{}}
	l.add(t)
	text, _ := json.Marshal(l.list) // of plain data
	attributes.SetText(portable.ElementAttribute, string(text))
}

func (l *layouts) add(t *typ) int {
	if index, isListed := l.indices[t]; isListed {
		return index
	}
	l.spend(int64(1 + len(t.members) + len(t.name)))
	layout := l.module.Layout()
	described := program.Type{Kind: program.Number, Name: t.String(), Size: uint64(layout.Size(t.ir))}
	switch t.kind {
	case array:
		described.Kind, described.Name, described.Fields = program.Array, "", []program.Field{{Type: l.add(t.element)}}
	case structure:
		described.Kind = program.Struct
		for i, member := range t.members {
			if layout.Size(member.ir) > 0 {
				described.Fields = append(described.Fields, program.Field{Name: fmt.Sprint("m", i), Offset: uint64(layout.Offset(t.ir, i)), Type: l.add(member)})
			}
		}
	case boolean:
		described.Name = "uchar"
	case pointer, image, handle:
		described.Name = "ulong"
	}
	l.indices[t], l.list = len(l.list), append(l.list, described)
	return l.indices[t]
}
