// Package plan decides how a kernel is vectorized, before anything is emitted.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
	"brood/internal/contract/abi"
)

// Facts are what holds for a kernel however it is compiled.
type Facts struct {
	// SeesGroups is set when the result can depend on how the range is cut into groups.
	SeesGroups bool
	// SharesWithinGroup is set for a barrier, local memory or a sub-group's function.
	SharesWithinGroup bool
	// CallsRuntime is set for children, pipes and printf.
	CallsRuntime bool
	// UsesPipes is set if it reserves packets. OrdersPipes says that its items must do so in order.
	UsesPipes, OrdersPipes bool
	// IsBlock is set for a child's kernel, and IsUnoptimised under -cl-opt-disable.
	IsBlock, IsUnoptimised bool
	// IsChecked is set if package check has added to it.
	IsChecked bool
	// SubGroupSize is 0 for a kernel that cannot tell its sub-groups.
	SubGroupSize int64
	// LocalSize is that of all launches. It is zero if only a launch tells, or if the kernel does not see
	// its groups, which the runtime may then join. A block of one group has it either way.
	LocalSize [3]int64
	// IsSingleItem is set for a block, or a kernel with pipes, whose groups all have one item.
	IsSingleItem bool
	// UniformGroups is set when all groups have the enqueued size.
	UniformGroups bool
	// These may be known of a block: the dimensions of all its ranges, that they begin at 0, and that their ids fit 31 bits.
	Dimensions               int64
	HasNoOffset, HasSmallIDs bool
}

var groupIntrinsics = []string{
	"__brood_group_id", "__brood_local_id", "__brood_local_size", "__brood_enqueued_local_size", "__brood_num_groups",
}

// FactsOf reads a kernel in which all calls have been inlined.
func FactsOf(kernel llvm.Value) Facts {
	attributes := kernel.Attributes()
	f := Facts{IsBlock: attribute.Has(attributes, attribute.CaptureOffset), IsUnoptimised: attribute.Has(attributes, attribute.Unoptimised), UniformGroups: attribute.Has(attributes, attribute.UniformGroups)}
	for i := range kernel.Parameters() {
		f.SharesWithinGroup = f.SharesWithinGroup || attribute.Has(kernel.ParameterAttributes(i), attribute.Local)
	}
	for instruction := range kernel.Instructions() {
		name := instruction.CalleeName()
		if strings.HasPrefix(name, "__brood_") && strings.Contains(name, "sub_group_") {
			f.SubGroupSize = cmp.Or(attribute.Read(attributes, attribute.SubGroupSize), abi.SubGroupSize)
		}
		f.CallsRuntime = f.CallsRuntime || name == "__brood_context"
		f.UsesPipes = f.UsesPipes || name == shape.FailureHint
		f.SeesGroups = f.SeesGroups || slices.Contains(groupIntrinsics, name)
		f.SharesWithinGroup = f.SharesWithinGroup || f.SubGroupSize > 0 || name == "__brood_barrier" || slices.ContainsFunc(instruction.Operands(), UsesLocalVariable)
	}
	var required [3]int64
	for dimension, key := range attribute.RequiredLocalSize {
		required[dimension] = attribute.Read(attributes, key)
	}
	f.OrdersPipes = f.UsesPipes && attribute.Has(attributes, attribute.OrderedPipes)
	f.IsChecked = attribute.Has(attributes, attribute.Checked)
	f.Dimensions = attribute.Read(attributes, attribute.Dimensions)
	f.HasNoOffset, f.HasSmallIDs = attribute.Has(attributes, attribute.NoOffset), attribute.Has(attributes, attribute.SmallIDs)
	f.IsSingleItem = (f.UsesPipes || f.IsBlock) && f.SubGroupSize == 0 && required == [3]int64{1, 1, 1}
	if f.SeesGroups = f.SeesGroups || f.SharesWithinGroup || f.OrdersPipes || f.IsSingleItem; f.SeesGroups || f.IsBlock {
		f.LocalSize = required
	}
	return f
}

// UsesLocalVariable reports whether a value is a local variable, or a constant that is made from one.
func UsesLocalVariable(value llvm.Value) bool {
	if value.IsGlobal() {
		return value.Section() == attribute.LocalSection
	}
	return value.IsConstant() && slices.ContainsFunc(value.Operands(), UsesLocalVariable)
}
