package check

import (
	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// The values of LLVM's attribute "memory".
const (
	touchesNoMemory       = 0
	touchesOnlyItsOwnData = 3 << 2
)

func (c *checker) declare(name string, result llvm.Type, arguments []llvm.Value) llvm.Value {
	var types []llvm.Type
	for _, argument := range arguments {
		types = append(types, argument.Type())
	}
	function := c.module.Declare(name, llvm.FunctionType(result, types...))
	function.Attributes().Add("nounwind")
	return function
}

// query calls a target intrinsic, or a function of the runtime, whose result depends only on its arguments.
func (c *checker) query(name string, result llvm.Type, arguments ...llvm.Value) llvm.Value {
	function := c.declare(name, result, arguments)
	function.Attributes().SetInt("memory", touchesNoMemory)
	function.Attributes().Add("speculatable", "nosync", "willreturn")
	return c.Call(function, arguments...)
}

// callRuntime calls a function of native/check.h, whose first parameters are the group's state and a site word.
func (c *checker) callRuntime(symbol string, result llvm.Type, site llvm.Value, arguments []llvm.Value) llvm.Value {
	arguments = append([]llvm.Value{c.state, site}, arguments...)
	return c.Call(c.declare(symbol, result, arguments), arguments...)
}

func (c *checker) ask(name string, result llvm.Type, site llvm.Value, arguments ...llvm.Value) llvm.Value {
	return c.callRuntime("brood_check_"+name, result, site, arguments)
}

// tell is ask with no result. The first of the arguments is the work-item.
func (c *checker) tell(name string, site llvm.Value, arguments ...llvm.Value) {
	c.ask(name, c.Context.Void(), site, append([]llvm.Value{c.item()}, arguments...)...)
}

// tellForGang calls a function that also has a form for all the lanes of a gang, which agree in the shared arguments.
func (c *checker) tellForGang(name string, site llvm.Value, shared []llvm.Value, own ...llvm.Value) {
	arguments := append(append(shared, c.item()), own...)
	attribute.Write(c.ask(name, c.Context.Void(), site, arguments...).Callee().Attributes(), attribute.SharedArguments, int64(2+len(shared)))
}

// report says, if a condition holds, that the check of a site has failed. The details are those of struct brood_finding.
func (c *checker) report(condition llvm.Value, site int64, details ...llvm.Value) {
	if isConstant(condition, 0) {
		return
	}
	for len(details) < 3 {
		details = append(details, c.Int64(0))
	}
	c.when(rewrite.Unlikely(c.Builder, condition), func() {
		for dimension := range 3 {
			details = append(details, c.query("__brood_global_id", c.word, c.Int32(int64(dimension))))
		}
		attributes := c.callRuntime(attribute.ReportCall, c.Context.Void(), c.Int64(site), details).Callee().Attributes()
		attributes.SetInt("memory", touchesOnlyItsOwnData)
		attributes.Add("cold")
	})
}

// item is the linear id of the work-item in its group.
func (c *checker) item() llvm.Value {
	linear := c.Int32(0)
	for dimension := int64(2); dimension >= 0; dimension-- {
		of := func(name string) llvm.Value {
			return c.Cast(llvm.Trunc, c.query(name, c.word, c.Int32(dimension)), linear.Type())
		}
		linear = c.Add(c.Mul(linear, of("__brood_local_size")), of("__brood_local_id"))
	}
	return linear
}

// siteWord joins a site's number and flags with a size.
func (c *checker) siteWord(numberAndFlags int64, size llvm.Value) llvm.Value {
	return c.Or(c.Int64(numberAndFlags), c.Binary(llvm.Shl, c.Resize(size, c.word, false), c.Int64(32)))
}
