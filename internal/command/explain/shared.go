package explain

import (
	"fmt"
	"maps"
	"slices"

	"brood/internal/contract/program"
)

// lineNotes has a function's notes in one body, by line.
type lineNotes map[program.Place][]program.Note

// An account is what the text has said of a function in one body.
type account struct {
	kernel, body string
	notes        lineNotes
}

// accounts has those of each function that differ from one another.
type accounts map[string][]account

// abridge leaves out the notes that a function has had in an earlier body, and says instead where they are.
func (told accounts) abridge(r *Report, kernel string, body program.Body) (references []string, news []program.Note) {
	functions, names := map[string]lineNotes{}, []string(nil)
	for _, note := range body.Notes {
		if note.Function == "" {
			continue
		}
		if functions[note.Function] == nil {
			functions[note.Function], names = lineNotes{}, append(names, note.Function)
		}
		functions[note.Function][lineOf(note)] = append(functions[note.Function][lineOf(note)], note)
	}
	referred := map[string]lineNotes{}
	for _, name := range names {
		notes := functions[name]
		earlier, differing, found := closest(told[name], notes)
		if !found || len(differing) > 0 {
			told[name] = append(told[name], account{kernel, body.Name, notes})
		}
		if found {
			referred[name], references = earlier.notes, append(references, r.reference(name, kernel, earlier, differing, notes))
		}
	}
	return references, slices.DeleteFunc(slices.Clone(body.Notes), func(note program.Note) bool {
		earlier := referred[note.Function][lineOf(note)]
		return earlier != nil && slices.Equal(earlier, functions[note.Function][lineOf(note)])
	})
}

func lineOf(note program.Note) program.Place { return program.Place{File: note.File, Line: note.Line} }

// closest finds the account that differs in the fewest lines, among those that agree in at least half.
func closest(earlier []account, notes lineNotes) (best account, differing []program.Place, found bool) {
	for _, candidate := range earlier {
		both := maps.Clone(notes)
		maps.Copy(both, candidate.notes)
		lines := slices.DeleteFunc(slices.SortedFunc(maps.Keys(both), program.Place.Compare), func(line program.Place) bool {
			return slices.Equal(notes[line], candidate.notes[line])
		})
		if 2*len(lines) <= len(both) && (!found || len(lines) < len(differing)) {
			best, differing, found = candidate, lines, true
		}
	}
	return best, differing, found
}

func (r *Report) reference(function, kernel string, earlier account, differing []program.Place, notes lineNotes) string {
	text := fmt.Sprintf("function %s: as in %s", function, earlier.body)
	if earlier.kernel != kernel && earlier.kernel != earlier.body {
		text += " of kernel " + earlier.kernel
	}
	if len(differing) > 0 {
		text += ", but for " + list(differing, ", ", func(line program.Place) string {
			if notes[line] == nil {
				return r.line(line) + " (no notes here)"
			}
			return r.line(line)
		})
	}
	return text
}
