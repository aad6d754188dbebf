package native

/*
#include "check_api.h"
#include "runtime.h"
*/
import "C"

import (
	"encoding/binary"
	"unsafe"

	"brood/internal/contract/abi"
)

// Checker holds the shadow memory and the findings of one checked launch at a time.
type Checker struct{ checker *C.struct_brood_checker }

// NewChecker fails only for lack of memory.
func NewChecker(isFull bool) (Checker, bool) {
	checker := C.brood_checker_create(C.bool(isFull))
	return Checker{checker}, checker != nil
}

// Free releases a checker that serves no launch.
func (c Checker) Free() { C.brood_checker_free(c.checker) }

// Object is what a pointer may reach.
type Object struct {
	Start, Bytes          uint64
	IsWritable, IsWatched bool
	// End is the first address for which a look-up does not find it.
	End uint64
}

func (o Object) translate() (object C.struct_brood_object) {
	object.start, object.bytes = C.uint64_t(o.Start), C.uint64_t(o.Bytes)
	if o.IsWritable {
		object.writable_bytes = object.bytes
	}
	if o.IsWatched {
		object.is_watched = 1
	}
	return object
}

// Addresses is a span of memory.
type Addresses struct{ Start, End uint64 }

// Begin takes the spans and the two lists of objects that check_api.h describes. It fails only for lack of memory.
func (c Checker) Begin(spans []Addresses, own, others []Object) bool {
	watched, known := make([]C.struct_brood_span, len(spans)), make([]C.struct_brood_known_object, 0, len(own)+len(others))
	for i, span := range spans {
		watched[i].start, watched[i].bytes = C.uint64_t(span.Start), C.uint64_t(span.End-span.Start)
	}
	for _, list := range [][]Object{own, others} {
		for _, object := range list {
			known = append(known, C.struct_brood_known_object{object: object.translate(), end: C.uint64_t(object.End)})
		}
	}
	return bool(C.brood_checker_begin(c.checker, unsafe.SliceData(watched), C.uint64_t(len(watched)), unsafe.SliceData(known), C.uint64_t(len(own)), C.uint64_t(len(known))))
}

// ExtendArguments returns the argument block of a checked kernel, with an object for each parameter.
func (c Checker) ExtendArguments(kernel Kernel, arguments []byte, objects []Object) []byte {
	extended := make([]byte, kernel.descriptor.argument_bytes)
	copy(extended, arguments)
	for i, object := range objects {
		*(*C.struct_brood_object)(unsafe.Pointer(&extended[abi.ObjectOffset(int64(len(extended)), i)])) = object.translate()
	}
	binary.NativeEndian.PutUint64(extended[len(extended)-8:], uint64(uintptr(unsafe.Pointer(c.checker))))
	return extended
}

// FindingKind says which part of the checker has made a finding.
type FindingKind int

// The values of enum brood_finding_kind.
const (
	FailedCheck            FindingKind = C.BROOD_FAILED_CHECK
	Race                   FindingKind = C.BROOD_RACE
	Divergence             FindingKind = C.BROOD_DIVERGENCE
	UnreleasedEvent        FindingKind = C.BROOD_UNRELEASED_EVENT
	UncommittedReservation FindingKind = C.BROOD_UNCOMMITTED_RESERVATION
	ReusedReservation      FindingKind = C.BROOD_REUSED_RESERVATION
)

// Actor is a work-item at a site. It has no ID if there is none.
type Actor struct {
	Site, EnqueueSite int
	IsChild           bool
	ID                []uint64
}

// Finding is struct brood_finding.
type Finding struct {
	Kind         FindingKind
	Actor, Other Actor
	// These say that the other's name was lost. Other then has only its site right.
	ByOtherItems, ByOtherGroups bool
	Details                     [3]uint64
	Count                       uint64
}

func readActor(from *C.struct_brood_actor) Actor {
	id := fromSizes(from.id)
	return Actor{int(from.site), int(from.enqueue_site), bool(from.is_child), id[:from.dimensions]}
}

// End follows the end of the launch. If the checker was exhausted, it may have overlooked races.
func (c Checker) End() (findings []Finding, isExhausted bool) {
	var count C.uint32_t
	var exhausted C.bool
	first := C.brood_checker_end(c.checker, &count, &exhausted)
	for _, f := range unsafe.Slice(first, count) {
		findings = append(findings, Finding{
			Kind: FindingKind(f.kind), Actor: readActor(&f.actor), Other: readActor(&f.other), Details: fromSizes(f.details), Count: uint64(f.count),
			ByOtherItems: f.company == C.BROOD_WITH_OTHER_ITEMS, ByOtherGroups: f.company == C.BROOD_WITH_OTHER_GROUPS,
		})
	}
	return findings, bool(exhausted)
}
