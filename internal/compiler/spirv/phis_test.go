package spirv

import (
	"fmt"
	"strings"
	"testing"
)

// twoPaths joins x - 1 with another value, which comes by a path on which low < x <= high.
const twoPaths = `TYPES %%high = OpConstant %%int %d
TYPES %%low = OpConstant %%int %d
TYPES %%constant = OpConstant %%int %d
TYPES %%minus_one = OpConstant %%int 4294967295
BODY %%x = OpLoad %%int %%out
BODY %%less = OpIAdd %%int %%x %%minus_one
BODY %%is_high = Op%[4]sGreaterThan %%bool %%x %%high
BODY OpBranchConditional %%is_high %%join %%second
BODY %%second = OpLabel
BODY %%again = OpIAdd %%int %%x %%minus_one
BODY %%another = OpIAdd %%int %%x %%x
BODY %%is_above = Op%[4]sGreaterThan %%bool %%x %%low
BODY OpBranchConditional %%is_above %%join %%end
BODY %%join = OpLabel
BODY %%index = OpPhi %%int %%less %%entry %%%[5]s %%second
BODY OpStore %%out %%index
BODY OpBranch %%end
BODY %%end = OpLabel
`

func TestOnlyPhisOfOneExpressionAreReplaced(t *testing.T) {
	for _, c := range []struct {
		high, low, constant uint32
		sign, other         string
		isReplaced          bool
	}{
		{9, 0, 0, "S", "again", true},
		{9, 0, 0, "S", "another", false},
		{1, 0, 0, "S", "constant", true},
		{1, 0, 1, "S", "constant", false},
		{2, 0, 0, "S", "constant", false},
		{2, 0, 1, "S", "constant", false},
		{1 << 31, 1<<31 - 1, 1<<31 - 1, "U", "constant", true},
		{0, 1<<32 - 1, 1<<32 - 1, "S", "constant", true},
		{0, 1<<32 - 2, 1<<32 - 1, "S", "constant", false},
	} {
		ir := mustRead(t, kernelWith(t, fmt.Sprintf(twoPaths, c.high, c.low, c.constant, c.sign, c.other))).String()
		if strings.Contains(ir, "phi") == c.isReplaced {
			t.Errorf("%+v gives\n%s", c, ir)
		}
	}
}
