package check

import (
	"slices"
	"strconv"
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/contract/abi"
	"brood/internal/contract/checking"
)

// table numbers the sites and the objects of a module.
type table struct {
	checking.Table
	indexes map[llvm.Value]int
}

// site adds one at an instruction, and returns its number. There is none once the numbers are used up.
func (c *checker) site(at llvm.Value, site checking.Site) int64 {
	if len(c.Sites) > abi.SiteNumber {
		return 0
	}
	place := at.Location()
	site.Kernel, site.File, site.Line = c.kernel.Name(), place.File, place.Line
	c.Sites = append(c.Sites, site)
	return int64(len(c.Sites) - 1)
}

// objectOf numbers a variable, a parameter or the marker of a variable. Anything else is 0.
func (c *checker) objectOf(root llvm.Value) int {
	index, found := c.indexes[root]
	if found {
		return index
	}
	var object checking.Object
	switch {
	case isMarker(root):
		object.Kind = checking.PrivateVariable
		object.Name, _, _ = strings.Cut(strings.TrimPrefix(root.CalleeName(), markerPrefix), ".")
	case root.Opcode() == llvm.Alloca:
		object = checking.Object{Name: variableName(root), Kind: checking.PrivateVariable}
	case root.IsGlobalVariable():
		object = describeGlobal(root)
	case !root.IsParameter():
		return 0
	case !c.isBlock():
		object = checking.Object{Parameter: c.indexOf(root), Kind: checking.Argument}
	case c.isLocal(root):
		object.Kind = checking.LocalBuffer
	default:
		object.Kind = checking.PrivateVariable
	}
	c.indexes[root], c.Objects = len(c.Objects), append(c.Objects, object)
	return c.indexes[root]
}

func (c *checker) indexOf(parameter llvm.Value) int {
	return slices.Index(c.kernel.Parameters(), parameter)
}

// variableName drops what Clang and LLVM add to a name, as in x.addr and x.i.
func variableName(variable llvm.Value) string {
	name, _, _ := strings.Cut(variable.Name(), ".")
	return name
}

// describeGlobal takes the variable's own name from one such as kernel.tile.1.
func describeGlobal(global llvm.Value) checking.Object {
	parts := slices.DeleteFunc(strings.Split(global.Name(), "."), func(part string) bool {
		_, err := strconv.Atoi(part)
		return err == nil
	})
	object := checking.Object{Kind: checking.ProgramVariable}
	if len(parts) > 0 && parts[0] != "" {
		object.Name = parts[len(parts)-1]
	}
	if global.Section() == attribute.LocalSection {
		object.Kind = checking.LocalVariable
	} else if global.IsReadOnly() {
		object.Kind = checking.Constant
	}
	return object
}
