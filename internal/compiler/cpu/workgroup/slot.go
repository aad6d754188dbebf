package workgroup

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

type scope uint8

const (
	perItem scope = iota
	perGang
	perGroup
)

// slot is where a value is kept between regions.
type slot struct {
	scope  scope
	offset int64
	// A truth value is stored as an integer. So is, in 64 bits, the first lane of a stride that must
	// not wrap.
	value, stored llvm.Type
	stride        int64
}

func (s *state) newSlot(value llvm.Value) slot {
	switch t := value.Type(); {
	case s.group != nil && s.group.Of(value) == shape.Uniform:
		return s.newGroupSlot(t)
	case s.gang != nil && s.gang.Of(value).IsStrided():
		return s.newGangSlot(t, s.gang.Of(value))
	default:
		return s.newItemSlot(t)
	}
}

func (s *state) newGroupSlot(t llvm.Type) slot {
	return slot{perGroup, s.regions.kept.reserve(s.layout.Size(t), s.layout.Alignment(t)), t, t, 0}
}

func (s *state) newGangSlot(t llvm.Type, form shape.Shape) slot {
	stored := t
	if form.Stride != 0 && !form.Wraps && t.Kind() == llvm.IntegerKind {
		stored = s.Context.Int(64)
	}
	return slot{perGang, s.record.reserve(s.layout.Size(stored), s.layout.Alignment(stored)), t, stored, form.Stride}
}

func (s *state) newItemSlot(t llvm.Type) slot {
	stored := t
	if t == s.Context.Int(1) {
		stored = s.Context.Int(32)
	}
	return slot{perItem, s.reserveForLanes(s.layout.Size(stored), s.layout.Alignment(stored)), t, stored, 0}
}

func (s *state) address(at slot, groupMemory int) llvm.Value {
	switch at.scope {
	case perGroup:
		return s.Advance(s.parameter(groupMemory), s.Int64(at.offset))
	case perGang:
		return s.inRecord(at.offset)
	default:
		return s.laneAddress(at.offset, s.layout.Size(at.stored))
	}
}

func (s *state) save(at slot, value llvm.Value) llvm.Value {
	return s.Store(s.addLanes(s.Cast(llvm.SExt, value, at.stored), -at.stride), s.address(at, keepingParameter))
}

func (s *state) restore(at slot) llvm.Value {
	value := s.addLanes(s.Load(at.stored, s.address(at, keptParameter)), at.stride)
	if at.stored == at.value {
		return value
	}
	return s.Cast(llvm.Trunc, value, at.value).SetNoSignedWrap()
}

// addLanes adds a stride once for each lane before the item's.
func (s *state) addLanes(value llvm.Value, stride int64) llvm.Value {
	switch {
	case stride == 0:
		return value
	case value.Type().Kind() == llvm.PointerKind:
		return s.Advance(value, s.laneTimes(stride, s.Context.Int(64)))
	default:
		return s.Add(value, s.laneTimes(stride, value.Type()))
	}
}
