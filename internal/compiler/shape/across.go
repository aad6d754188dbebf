package shape

import (
	"strings"

	"brood/internal/compiler/llvm"
)

// Exchange is a call by which the lanes of a sub-group pass values to each other. builtin/library/intrinsics.h lists them.
type Exchange struct {
	Kind ExchangeKind
	// Operation and Type are spelt as in OpenCL C's functions: min and uint.
	Operation, Type string
}

// ExchangeKind tells what each lane gets.
type ExchangeKind string

// The kinds of exchange.
const (
	Ballot        ExchangeKind = "ballot"
	Shuffle       ExchangeKind = "shuffle"
	Reduction     ExchangeKind = "reduce"
	InclusiveScan ExchangeKind = "scan_inclusive"
	ExclusiveScan ExchangeKind = "scan_exclusive"
)

const exchangePrefix = "__brood_lanes_"

// LeastOfLanes builds the exchange that gives all of a gang's active lanes the least of their ulongs.
func LeastOfLanes(b llvm.Builder, x llvm.Value, lanes int) llvm.Value {
	t, cluster := x.Type(), b.Int32(int64(lanes))
	reduce := b.Block().Function().Module().Declare(exchangePrefix+string(Reduction)+".min.ulong", llvm.FunctionType(t, t, t, cluster.Type()))
	return b.Call(reduce, x, t.AllOnes(), cluster)
}

// ExchangeOf reports whether an instruction is an exchange, and which.
func ExchangeOf(instruction llvm.Value) (Exchange, bool) {
	name, found := strings.CutPrefix(instruction.CalleeName(), exchangePrefix)
	if !found {
		return Exchange{}, false
	}
	kind, rest, _ := strings.Cut(name, ".")
	operation, t, _ := strings.Cut(rest, ".")
	return Exchange{ExchangeKind(kind), operation, t}, true
}

func (a *Analysis) deriveExchange(kind ExchangeKind, call llvm.Value) Shape {
	if kind == Ballot || kind == Shuffle && a.Of(call.Operand(1)) == Uniform {
		return Uniform
	}
	if kind == Reduction {
		if cluster, ok := call.Operand(2).Int(); ok && cluster >= int64(a.lanes) {
			return Uniform
		}
	}
	return Varying
}
