package spirv

import (
	"brood/internal/compiler/llvm"
	"brood/internal/contract/spv"
)

// lines follows the place in the source. As in a portable module, only instructions get places, and functions no subprograms.
type lines struct {
	// table is made at the module's first line, and subprogram at each function's.
	table      *llvm.LineTable
	subprogram llvm.Subprogram
	at         llvm.Location
	site       llvm.Site
}

// The instructions of the sets NonSemantic.Shader.DebugInfo.
const debugSource, debugLine, debugNoLine = 35, 103, 104

// follow reports whether an instruction is only for debuggers.
func (l *lines) follow(o *op) bool {
	switch o.Name {
	case "Line":
		l.moveTo(o.reader, o.word(), int64(o.word()), int64(o.word()))
	case "NoLine":
		l.forget(o.reader)
	case "ExtInst":
		peek := *o
		switch peek.instructionSet() {
		case openCLStd:
			return false
		case "NonSemantic.Shader.DebugInfo.100", "NonSemantic.Shader.DebugInfo.200":
			l.followDebugInfo(&peek)
		}
	default:
		return o.Name == "ExtInstWithForwardRefsKHR"
	}
	return true
}

func (l *lines) followDebugInfo(o *op) {
	switch o.word() {
	case debugNoLine:
		l.forget(o.reader)
	case debugLine:
		source, line, _, column := o.definition(o.word(), "ExtInst", "String"), o.constant(o.word()), o.word(), o.constant(o.word())
		if source.Name == "String" { // DPC++ names the file itself
			l.moveTo(o.reader, source.Result, line, column)
		} else if len(source.Operands) > 2 && source.Operands[1] == debugSource {
			l.moveTo(o.reader, source.Operands[2], line, column)
		}
	}
}

func (l *lines) moveTo(r *reader, file spv.ID, line, column int64) {
	r.definition(file, "String")
	l.at = llvm.Location{File: r.names[file], Line: int(uint32(line))}
	r.spend(int64(len(l.at.File)) / 256)
	if l.table == nil {
		table := r.module.NewLineTable(l.at.File)
		l.table = &table
	}
	if l.subprogram == (llvm.Subprogram{}) {
		l.subprogram = l.table.AddSubprogram(r.owner.ir.Name(), l.at)
	}
	l.site = l.table.Site(l.subprogram, l.at, int(uint16(column)))
	r.SetSite(l.site)
}

func (l *lines) enter() { l.subprogram = llvm.Subprogram{} }

func (l *lines) forget(r *reader) {
	l.at, l.site = llvm.Location{}, llvm.Site{}
	r.SetSite(l.site)
}

func (l *lines) finish() {
	if l.table != nil {
		l.table.Finish()
		l.table = nil
	}
}
