package check

import (
	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/portable"
	"brood/internal/contract/abi"
	"brood/internal/contract/checking"
)

// replaceEnqueue has the runtime note each child and marker as it makes them. So no child is bundled.
func (c *checker) replaceEnqueue(call llvm.Value) {
	name := "enqueue_kernel"
	if family := familyOf(call); family == "enqueue_marker" {
		name = family
	} else if family != portable.EnqueueFunction {
		return
	}
	isIgnored := c.Int32(1)
	if lower.IsRead(call) {
		isIgnored = c.Int32(0)
	}
	c.Before(call)
	arguments := []llvm.Value{c.query("__brood_context", c.Context.Pointer(0)), c.Int32(0), isIgnored}
	if c.isFull {
		arguments[1] = c.item()
	}
	site := c.site(call, checking.Site{Deed: checking.Calls, Function: name})
	call.Replace(c.ask(name, call.Type(), c.Int64(site), append(arguments, call.Arguments()...)...))
	c.kernel.Attributes().SetText(attribute.ChildrenAwaitGroups, "")
}

// noteEventCall lets the runtime count the program's references to an event.
func (c *checker) noteEventCall(call llvm.Value, family string) {
	c.Before(call)
	switch family {
	case "create_user_event":
		c.after(call)
		c.tell(family, c.Int64(c.site(call, checking.Site{Deed: checking.Calls, Function: family})), call)
	case "retain_event", "release_event":
		arguments := []llvm.Value{c.state, call.Operand(0)}
		c.Call(c.declare("brood_check_"+family, c.Context.Void(), arguments), arguments...)
	case "set_user_event_status":
		c.tellForGang("hand_over", c.Int64(abi.SiteReleases), nil)
	}
}
