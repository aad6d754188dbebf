package lower

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
)

// The library's enqueue_kernel and enqueue_marker ask whether their caller ignores the result, and return
// that result through the second call. See builtin/library/intrinsics.h.
const (
	resultQuestion = "__brood_is_result_ignored"
	resultWrapper  = "__brood_result"
)

// answerResultQuestions tells each inlined enqueue whether the kernel reads its result. It must come before
// branches are simplified: a test of the result counts as reading it, even if both sides do the same.
func answerResultQuestions(module llvm.Module, machine llvm.TargetMachine) error {
	if module.Function(resultQuestion).IsNil() {
		return nil
	}
	if err := module.RunPasses("function(sroa)", machine); err != nil {
		return err
	}
	read := map[llvm.Value]bool{}
	wrappers := callsOf(module.Function(resultWrapper))
	for _, wrapper := range wrappers {
		if question := wrapper.Operand(0); !read[question] {
			read[question] = IsRead(wrapper)
		}
	}
	for _, wrapper := range wrappers {
		wrapper.Replace(wrapper.Operand(1))
	}
	for _, question := range callsOf(module.Function(resultQuestion)) {
		answer := question.Type().Const(1)
		if read[question] {
			answer = question.Type().Zero()
		}
		question.Replace(answer)
	}
	return nil
}

// IsRead reports whether a value, or one that is computed from it, decides a branch, is passed to a
// function, or is stored where something may load it.
func IsRead(result llvm.Value) bool {
	return reachesUse(result, func(value, user llvm.Value) (follow, counts bool) {
		switch opcode := user.Opcode(); {
		case opcode == llvm.Store && user.Operand(1) != value:
			return false, !isInWriteOnlyVariable(user.Operand(1))
		case opcode.IsBinary(), opcode.IsCast(), slices.Contains(pureOpcodes, opcode):
			return true, false
		default:
			return false, true
		}
	})
}

var pureOpcodes = []llvm.Opcode{
	llvm.ICmp, llvm.FCmp, llvm.Select, llvm.Phi, llvm.Freeze,
	llvm.InsertElement, llvm.ExtractElement, llvm.ShuffleVector, llvm.InsertValue, llvm.ExtractValue,
}

// isInWriteOnlyVariable reports whether an address is in a private variable that is only ever stored to.
func isInWriteOnlyVariable(address llvm.Value) bool {
	for isAddressStep(address) {
		address = address.Operand(0)
	}
	return address.Opcode() == llvm.Alloca && !reachesUse(address, func(pointer, user llvm.Value) (follow, counts bool) {
		switch name := user.IntrinsicName(); {
		case isAddressStep(user):
			return true, false
		case user.Opcode() == llvm.Store:
			return false, user.Operand(0) == pointer
		case name == "llvm.memset", name == "llvm.memcpy":
			return false, user.Operand(1) == pointer
		default:
			return false, !strings.HasPrefix(name, "llvm.lifetime.")
		}
	})
}

func isAddressStep(value llvm.Value) bool {
	return value.Opcode() == llvm.GetElementPtr || value.Opcode() == llvm.AddrSpaceCast
}

// reachesUse walks from a value through the users that judge says to follow, and reports whether any counts.
func reachesUse(start llvm.Value, judge func(value, user llvm.Value) (follow, counts bool)) bool {
	seen := map[llvm.Value]bool{start: true}
	for pending := []llvm.Value{start}; len(pending) > 0; pending = pending[1:] {
		for _, user := range pending[0].Users() {
			follow, counts := judge(pending[0], user)
			if counts {
				return true
			}
			if follow && !seen[user] {
				seen[user], pending = true, append(pending, user)
			}
		}
	}
	return false
}
