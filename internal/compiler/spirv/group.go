package spirv

import (
	"strconv"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

var groups = joined(collectives(), handlers{
	"GroupAll":       func(o *op) llvm.Value { return builtInTest(o.group()+"_all", "i")(o) },
	"GroupAny":       func(o *op) llvm.Value { return builtInTest(o.group()+"_any", "i")(o) },
	"GroupBroadcast": broadcast, "GroupAsyncCopy": asyncCopy,
	"GroupWaitEvents": func(o *op) llvm.Value {
		require(o.group() == "work_group", "its scope is not Workgroup")
		return o.call("wait_group_events", o.Context.Void(), signed(o.unsigned(32)), pointerTo(o.pointer(portable.Generic), "", spellName("ocl_event")))
	},

	"GroupNonUniformElect":            inSubGroup(builtInTest("sub_group_elect", "")),
	"GroupNonUniformAll":              inSubGroup(builtInTest("sub_group_non_uniform_all", "i")),
	"GroupNonUniformAny":              inSubGroup(builtInTest("sub_group_non_uniform_any", "i")),
	"GroupNonUniformAllEqual":         inSubGroup(allEqual),
	"GroupNonUniformBallot":           inSubGroup(builtIn("sub_group_ballot", "i")),
	"GroupNonUniformInverseBallot":    inSubGroup(builtInTest("sub_group_inverse_ballot", "U")),
	"GroupNonUniformBallotBitExtract": inSubGroup(builtInTest("sub_group_ballot_bit_extract", "Uu")),
	"GroupNonUniformBallotFindLSB":    inSubGroup(ballotQuery("find_lsb")),
	"GroupNonUniformBallotFindMSB":    inSubGroup(ballotQuery("find_msb")),
	"GroupNonUniformBallotBitCount": inSubGroup(func(o *op) llvm.Value {
		return ballotQuery(o.choice("bit_count", "inclusive_scan", "exclusive_scan"))(o)
	}),
	"GroupNonUniformBroadcast":      inSubGroup(move("sub_group_non_uniform_broadcast", "u")),
	"GroupNonUniformBroadcastFirst": inSubGroup(move("sub_group_broadcast_first", "")),
	"GroupNonUniformShuffle":        inSubGroup(move("sub_group_shuffle", "u")),
	"GroupNonUniformShuffleXor":     inSubGroup(move("sub_group_shuffle_xor", "u")),
	"GroupNonUniformShuffleUp":      inSubGroup(move("sub_group_shuffle_up", "u")),
	"GroupNonUniformShuffleDown":    inSubGroup(move("sub_group_shuffle_down", "u")),
	"GroupNonUniformRotateKHR": inSubGroup(func(o *op) llvm.Value {
		return pick(len(o.Operands) > 2, move("sub_group_clustered_rotate", "iu"), move("sub_group_rotate", "i"))(o)
	}),

	"SubgroupShuffleINTEL": move("sub_group_shuffle", "u"), "SubgroupShuffleXorINTEL": move("sub_group_shuffle_xor", "u"),
	"SubgroupShuffleDownINTEL": shuffleOfTwo(false), "SubgroupShuffleUpINTEL": shuffleOfTwo(true),
	"SubgroupBlockReadINTEL": blockAccess("read"), "SubgroupBlockWriteINTEL": blockAccess("write"),
	"SubgroupImageBlockReadINTEL": blockAccess("read"), "SubgroupImageBlockWriteINTEL": blockAccess("write"),

	"ReadClockKHR": func(o *op) llvm.Value {
		scope := map[int64]string{deviceScope: "device", groupScope: "work_group", subGroupScope: "sub_group"}[o.constant(o.word())]
		require(scope != "", "no clock has that scope")
		return pick(o.out.t.kind == vector, builtIn("clock_read_hilo_"+scope, ""), builtIn("clock_read_"+scope, ""))(o)
	},
})

// group reads the scope of execution, and returns how the names of its functions begin.
func (o *op) group() string {
	scope := o.constant(o.word())
	require(scope == groupScope || scope == subGroupScope, "its scope is neither Workgroup nor Subgroup")
	return pick(scope == groupScope, "work_group", "sub_group")
}

func inSubGroup(handler func(*op) llvm.Value) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		require(o.group() == "sub_group", "its scope is not Subgroup")
		return handler(o)
	}
}

// choice reads an enumerant.
func (o *op) choice(names ...string) string {
	index := o.word()
	require(int(index) < len(names), "it cannot have the operand %d", index)
	return names[index]
}

// eachScalar applies a function of the library to each component, since few take vectors and none takes a Boolean.
func (r *reader) eachScalar(x llvm.Value, apply func(scalar llvm.Value) llvm.Value) llvm.Value {
	parts := r.components(x)
	for i, part := range parts {
		if part.Type() == r.Context.Int(1) {
			parts[i] = r.isNonzero(apply(r.Resize(part, r.Context.Int(32), false)))
		} else {
			parts[i] = apply(part)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return r.compose(x.Type(), parts)
}

func (r *reader) callForEach(name string, x llvm.Value, isSigned bool, others ...argument) llvm.Value {
	return r.eachScalar(x, func(scalar llvm.Value) llvm.Value {
		return r.call(name, scalar.Type(), append([]argument{numeric(scalar, isSigned)}, others...)...)
	})
}

// move is for an instruction that gives another item's value.
func move(name, letters string) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		return o.callForEach(name, o.of(boolean|number).ir, true, o.arguments(letters)...)
	}
}

func broadcast(o *op) llvm.Value {
	group := o.group()
	if group == "sub_group" {
		return move("sub_group_broadcast", "u")(o)
	}
	x := o.of(boolean | number).ir
	var ids []argument
	for _, id := range o.components(o.of(integer).ir) {
		ids = append(ids, unsigned(o.Resize(id, o.Context.Int(64), false)))
	}
	if x.Type().HasReals() || o.yields(boolean|integer).scalar().bits >= 32 {
		return o.callForEach("work_group_broadcast", x, true, ids...)
	}
	wide := o.Resize(x, x.Type().WithScalar(o.Context.Int(32)), false)
	return o.Resize(o.callForEach("work_group_broadcast", wide, true, ids...), x.Type(), false)
}

func allEqual(o *op) llvm.Value {
	all := o.Context.Int(1).AllOnes()
	o.eachScalar(o.of(boolean|number).ir, func(scalar llvm.Value) llvm.Value {
		all = o.And(all, o.isNonzero(o.call("sub_group_non_uniform_all_equal", o.Context.Int(32), signed(scalar))))
		return scalar
	})
	return all
}

func ballotQuery(name string) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		require(o.out.t.kind == integer, "its result is no integer")
		return o.Resize(o.call("sub_group_ballot_"+name, o.Context.Int(32), o.arguments("U")...), o.out.t.ir, false)
	}
}

// shuffleOfTwo picks from two values that lie end to end, over two sub-groups' worth of lanes.
func shuffleOfTwo(isUp bool) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		t, word := o.yields(number), o.Context.Int(32)
		low, high, delta := o.like(t), o.like(t), o.unsigned(32)
		lane, lanes := o.call("get_sub_group_local_id", word), o.call("get_max_sub_group_size", word)
		index := o.Add(lane, pick(isUp, o.Sub(lanes, delta), delta))
		source := unsigned(o.And(index, o.Sub(lanes, o.Int32(1))))
		return o.Select(o.ICmp(llvm.ULT, index, lanes), o.callForEach("sub_group_shuffle", low, true, source), o.callForEach("sub_group_shuffle", high, true, source))
	}
}

func blockAccess(verb string) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		place, moved := o.one(pointer|image), o.out.t
		var others []argument
		if place.t.kind == image {
			others = o.arguments("S")
		}
		if verb == "write" {
			stored := o.of(integer)
			moved, others = stored.t, append(others, unsigned(stored.ir))
		}
		first := handleArgument(place)
		if place.t.kind == pointer {
			first = pointerTo(o.inSpace(place.ir, portable.Global), pick(verb == "read", "K", ""), spell(moved.scalar().ir, false)...)
		}
		name := "intel_sub_group_block_" + verb + map[int]string{8: "_uc", 16: "_us", 64: "_ul"}[moved.scalar().bits]
		return o.call(name+strings.TrimLeft(strconv.Itoa(moved.ir.Len()), "0"), o.out.t.ir, append([]argument{first}, others...)...)
	}
}

func asyncCopy(o *op) llvm.Value {
	require(o.group() == "work_group", "its scope is not Workgroup")
	to, from := o.one(pointer), o.one(pointer)
	element := spell(to.t.target().ir, false)
	arguments := append([]argument{pointerTo(to.ir, "", element...), pointerTo(from.ir, "K", element...)}, o.arguments("zzh")...)
	if arguments[3].ir == o.Int64(1) {
		return o.call("async_work_group_copy", o.out.t.ir, arguments[0], arguments[1], arguments[2], arguments[4])
	}
	return o.call("async_work_group_strided_copy", o.out.t.ir, arguments...)
}
