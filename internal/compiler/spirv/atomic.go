package spirv

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// The scopes of SPIR-V.
const (
	crossDeviceScope = iota
	deviceScope
	groupScope
	subGroupScope
	itemScope
)

// The memory orders of OpenCL C.
const relaxed, acquire, release, acquireRelease, sequential = 0, 2, 3, 4, 5

// fenceFlagsShift leads from CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE to their bits in memory semantics.
const fenceFlagsShift = 8

var atomics = handlers{
	"AtomicLoad":  func(o *op) llvm.Value { return o.atomic(o.out.t.ir, true).call("atomic_load", o.out.t.ir) },
	"AtomicStore": atomicStore, "AtomicExchange": update("atomic_exchange", true),
	"AtomicCompareExchange": compareExchange, "AtomicCompareExchangeWeak": compareExchange,
	"AtomicIIncrement": step("atomic_fetch_add"), "AtomicIDecrement": step("atomic_fetch_sub"),
	"AtomicIAdd": update("atomic_fetch_add", true), "AtomicISub": update("atomic_fetch_sub", true),
	"AtomicSMin": update("atomic_fetch_min", true), "AtomicUMin": update("atomic_fetch_min", false),
	"AtomicSMax": update("atomic_fetch_max", true), "AtomicUMax": update("atomic_fetch_max", false),
	"AtomicAnd": update("atomic_fetch_and", true), "AtomicOr": update("atomic_fetch_or", true), "AtomicXor": update("atomic_fetch_xor", true),
	"AtomicFAddEXT": update("atomic_fetch_add", true), "AtomicFMinEXT": update("atomic_fetch_min", true), "AtomicFMaxEXT": update("atomic_fetch_max", true),
	"AtomicFlagTestAndSet": func(o *op) llvm.Value {
		return o.atomic(o.Context.Int(32), true).call("atomic_flag_test_and_set", o.Context.Int(1))
	},
	"AtomicFlagClear": func(o *op) llvm.Value {
		return o.atomic(o.Context.Int(32), true).call("atomic_flag_clear", o.Context.Void())
	},

	"ControlBarrier": func(o *op) llvm.Value {
		name, scope, semantics := o.group()+"_barrier", o.unsigned(32), o.unsigned(32)
		return o.call(name, o.Context.Void(), o.fenceFlags(semantics), o.memoryScope(scope))
	},
	"MemoryBarrier": func(o *op) llvm.Value {
		scope, semantics := o.unsigned(32), o.unsigned(32)
		return o.call("atomic_work_item_fence", o.Context.Void(), o.fenceFlags(semantics), o.memoryOrder(semantics), o.memoryScope(scope))
	},
}

// These three build code that folds, since scopes and semantics need not be constant.

func (r *reader) memoryScope(scope llvm.Value) argument {
	const workItem, workGroup, device, allDevices, subGroup = 0, 1, 2, 3, 4
	result := r.Int32(allDevices)
	for from, to := range []int64{crossDeviceScope: allDevices, deviceScope: device, groupScope: workGroup, subGroupScope: subGroup, itemScope: workItem} {
		result = r.Select(r.ICmp(llvm.EQ, scope, r.Int32(int64(from))), r.Int32(to), result)
	}
	return named(result, "memory_scope")
}

func (r *reader) memoryOrder(semantics llvm.Value) argument {
	result := r.Int32(relaxed)
	for _, order := range [][2]int64{{0x2, acquire}, {0x4, release}, {0x6, acquireRelease}, {0x8, acquireRelease}, {0x10, sequential}} {
		bits := r.Int32(order[0])
		result = r.Select(r.ICmp(llvm.EQ, r.And(semantics, bits), bits), r.Int32(order[1]), result)
	}
	return named(result, "memory_order")
}

func (r *reader) fenceFlags(semantics llvm.Value) argument {
	const localAndGlobal, imageFence = 0x3, 0x4 // whose bit lies one further
	flags := r.Binary(llvm.LShr, semantics, r.Int32(fenceFlagsShift))
	return unsigned(r.Or(r.And(flags, r.Int32(localAndGlobal)), r.And(r.Binary(llvm.LShr, flags, r.Int32(1)), r.Int32(imageFence))))
}

// atomicAccess has the operands with which every atomic instruction begins.
type atomicAccess struct {
	*reader
	object, order, scope argument
}

func (o *op) atomic(t llvm.Type, isSigned bool) atomicAccess {
	object, scope, semantics := o.one(pointer).ir, o.unsigned(32), o.unsigned(32)
	if object.Type().AddressSpace() == portable.Private {
		object = o.inSpace(object, portable.Generic)
	}
	order := o.memoryOrder(semantics)
	// Khronos's translator and LLVM's back end give that scope to the atomic functions of OpenCL C 1.x, which hold for the whole device.
	if scope == o.Int32(groupScope) && order.ir == o.Int32(relaxed) && object.Type().AddressSpace() != portable.Local {
		scope = o.Int32(deviceScope)
	}
	return atomicAccess{o.reader, pointerTo(object, "V", append([]string{"U7_Atomic"}, spell(t, isSigned)...)...), order, o.memoryScope(scope)}
}

func (a atomicAccess) call(name string, result llvm.Type, operands ...argument) llvm.Value {
	return a.reader.call(name+"_explicit", result, append(append([]argument{a.object}, operands...), a.order, a.scope)...)
}

func update(name string, isSigned bool) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		t := o.out.t
		return o.atomic(t.ir, isSigned).call(name, t.ir, numeric(o.like(t), isSigned))
	}
}

func step(name string) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		t := o.out.t
		require(t.kind == integer, "its result is no integer")
		return o.atomic(t.ir, true).call(name, t.ir, signed(t.ir.Const(1)))
	}
}

func atomicStore(o *op) llvm.Value {
	require(len(o.Operands) == 4, "it must have four operands")
	stored := o.valueOf(o.Operands[3]).ir
	return o.atomic(stored.Type(), true).call("atomic_store", o.Context.Void(), signed(stored))
}

func compareExchange(o *op) llvm.Value {
	t := o.out.t
	a := o.atomic(t.ir, true)
	success := a.order
	a.order = o.memoryOrder(o.unsigned(32))
	desired, expected := o.like(t), o.VariableOf(o.like(t))
	place := o.inSpace(expected, pick(a.object.ir.Type().AddressSpace() == portable.Generic, portable.Generic, portable.Private))
	a.call("atomic_compare_exchange_strong", o.Context.Int(1), pointerTo(place, "", spell(t.ir, true)...), signed(desired), success)
	return o.Get(expected)
}
