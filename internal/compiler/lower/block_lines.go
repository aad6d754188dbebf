package lower

import (
	"encoding/json"
	"fmt"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/contract/program"
)

// ExportBlockLines gives the place of each block's kernel a symbol, which a trace reads from the loaded code.
func ExportBlockLines(module llvm.Module) {
	for _, kernel := range MarkedKernels(module) {
		var at program.Place
		if source, _ := kernel.Attributes().Text(attribute.BlockSource); json.Unmarshal([]byte(source), &at) != nil || at.Line == 0 {
			continue
		}
		text := module.Context().ConstString(fmt.Sprint(at.File, ":", at.Line))
		symbol := module.AddGlobal(program.BlockLinePrefix+kernel.Name(), text.Type())
		symbol.SetInitializer(text)
		symbol.SetReadOnly(true)
	}
}
