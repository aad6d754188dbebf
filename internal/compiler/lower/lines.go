package lower

import "brood/internal/compiler/llvm"

// LoosenLines takes the subprograms off the functions, and leaves each instruction its source line.
// LLVM then lets later passes copy and move instructions from one function to another.
func LoosenLines(module llvm.Module) {
	for function := range module.Functions() {
		function.SetSubprogram(llvm.Subprogram{})
	}
}

// AttachLines gives the finished functions subprograms again, so that their code gets a line table.
func AttachLines(module llvm.Module) {
	if !module.HasLocations() {
		return
	}
	for function := range module.Functions() {
		if start := firstLine(function); start.Line > 0 {
			attachLines(function, start)
		}
	}
}

func firstLine(function llvm.Value) llvm.Location {
	for instruction := range function.Instructions() {
		if at := instruction.Location(); at.Line > 0 {
			return at
		}
	}
	return llvm.Location{}
}

func attachLines(function llvm.Value, start llvm.Location) {
	table := function.Module().NewLineTable(start.File)
	defer table.Finish()
	subprogram := table.AddSubprogram(function.Name(), start)
	function.SetSubprogram(subprogram)
	for instruction := range function.Instructions() {
		at := instruction.Location()
		if at.Line == 0 {
			at.File = start.File
		}
		table.Place(instruction, subprogram, at)
		instruction.DropMetadata("llvm.loop") // it has places in the old subprograms
	}
}
