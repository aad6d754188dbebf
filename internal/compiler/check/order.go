package check

import (
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/abi"
	"brood/internal/contract/checking"
)

// The flags of a barrier and the least scope that is wider than a work-group, as opencl-c-base.h has them.
const (
	localFence, globalFence = 1, 2
	deviceScope             = 2
	subGroupScope           = 4
)

// meetingPrefix begins a call that stands before an asynchronous copy, and ends in its name.
const meetingPrefix = "brood.meeting."

// markCopies keeps the places of asynchronous copies, which are inlined, since all items must reach them.
func markCopies(b llvm.Builder, function llvm.Value) {
	for call := range function.Instructions() {
		if family := familyOf(call); strings.HasPrefix(family, "async_work_group_") {
			b.Before(call)
			callMeeting(b, function.Module(), meetingPrefix+family)
		}
	}
}

func callMeeting(b llvm.Builder, module llvm.Module, name string) llvm.Value {
	function := module.Declare(name, llvm.FunctionType(b.Context.Void()))
	function.Attributes().Add("convergent", "nounwind")
	return b.Call(function)
}

// noteOrder tells the runtime of what orders accesses, other than atomics and children.
func (c *checker) noteOrder(instruction llvm.Value) {
	family := familyOf(instruction)
	switch {
	case instruction.Opcode() == llvm.Fence:
		c.Before(instruction)
		c.tellForGang("fence", c.Int64(orderFlags(instruction)), nil)
	case strings.HasPrefix(family, meetingPrefix): // at a barrier that orders nothing, the runtime can count them
		c.Before(instruction)
		c.noteCollective(callMeeting(c.Builder, c.module, "__brood_barrier"), strings.TrimPrefix(family, meetingPrefix))
	case strings.Contains(family, "_pipe"):
		c.notePipeCall(instruction, family)
	case strings.Contains(family, "_event") && family != "wait_group_events":
		c.noteEventCall(instruction, family)
	}
	if isCollective(family) {
		c.noteCollective(instruction, family)
	}
}

// isCollective reports whether all items of a work-group or sub-group must call a built-in.
func isCollective(family string) bool {
	family = strings.TrimPrefix(family, "__")
	if operation, found := strings.CutPrefix(family, "sub_group_"); found {
		first, _, _ := strings.Cut(operation, "_")
		return strings.Contains(" barrier all any broadcast reduce scan reserve commit ", " "+first+" ") && operation != "broadcast_first"
	}
	return family == "barrier" || family == "wait_group_events" || strings.HasPrefix(family, "work_group_")
}

// teamSize is 0 for a work-group's function.
func (c *checker) teamSize(family string) llvm.Value {
	if strings.Contains(family, "sub_group_") {
		return c.query("__brood_max_sub_group_size", c.Context.Int(32))
	}
	return c.Int32(0)
}

// noteCollective has the runtime count those who arrive, and begin a new interval when the first leaves.
func (c *checker) noteCollective(call llvm.Value, family string) {
	c.Before(call)
	site := c.siteWord(c.site(call, checking.Site{Deed: checking.Calls, Function: strings.TrimPrefix(family, "__")}), c.teamSize(family))
	isFence := c.Context.Int(1).Zero()
	switch {
	case family == "wait_group_events":
		site = c.Or(site, c.Int64(abi.SiteOrdersLocal|abi.SiteOrdersGlobal))
	case strings.HasSuffix(family, "barrier"):
		site = c.Or(site, c.Select(c.hasBits(call.Operand(0), localFence), c.Int64(abi.SiteOrdersLocal), c.Int64(0)))
		site = c.Or(site, c.Select(c.hasBits(call.Operand(0), globalFence), c.Int64(abi.SiteOrdersGlobal), c.Int64(0)))
		if arguments := call.Arguments(); len(arguments) > 1 {
			isFence = c.And(c.ICmp(llvm.UGE, arguments[1], c.Int32(deviceScope)), c.ICmp(llvm.NE, arguments[1], c.Int32(subGroupScope)))
		}
	}
	fence := func(flags int64) {
		if !isConstant(isFence, 0) {
			c.when(isFence, func() { c.tellForGang("fence", c.Int64(flags), nil) })
		}
	}
	fence(abi.SiteReleases)
	c.tellForGang("arrive", site, nil)
	c.after(call)
	c.tellForGang("leave", site, nil)
	fence(abi.SiteAcquires)
}
