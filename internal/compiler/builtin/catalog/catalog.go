// Package catalog names the files of a prepared library, for both its writer and its reader.
package catalog

import (
	"strconv"
	"strings"
)

// HeaderFile holds Clang's base header.
const HeaderFile = "base.h"

// ModuleFile holds the bitcode of a family, with all that it calls.
func ModuleFile(family string) string { return family + ".bc" }

// SymbolsFile lists the symbols of a family, each between two newlines.
func SymbolsFile(family string) string { return family + ".symbols" }

// Family is the name that all overloads of a function share: sin for _Z3sinf.
func Family(symbol string) string {
	mangled, ok := strings.CutPrefix(symbol, "_Z")
	name := strings.TrimLeft(mangled, "0123456789")
	length, err := strconv.Atoi(mangled[:len(mangled)-len(name)])
	if !ok || err != nil || length > len(name) {
		return symbol
	}
	return name[:length]
}
