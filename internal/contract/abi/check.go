package abi

// #include "check.h"
// #include "kernel.h"
import "C"

import "unsafe"

type object = C.struct_brood_object

// The offsets in bytes of the fields of struct brood_object, and its size.
const (
	ObjectStart         = int64(unsafe.Offsetof(object{}.start))
	ObjectBytes         = int64(unsafe.Offsetof(object{}.bytes))
	ObjectWritableBytes = int64(unsafe.Offsetof(object{}.writable_bytes))
	ObjectIsWatched     = int64(unsafe.Offsetof(object{}.is_watched))
	SizeofObject        = int64(unsafe.Sizeof(object{}))
)

// GroupChecker is the offset of that field of struct brood_group.
const GroupChecker = unsafe.Offsetof(group{}.checker)

// AncestorsMemory is BROOD_ANCESTORS_MEMORY.
const AncestorsMemory = C.BROOD_ANCESTORS_MEMORY

// The values of enum brood_site_flags.
const (
	SiteNumber       = C.BROOD_SITE_NUMBER
	SiteReads        = C.BROOD_SITE_READS
	SiteWrites       = C.BROOD_SITE_WRITES
	SiteAcquires     = C.BROOD_SITE_ACQUIRES
	SiteReleases     = C.BROOD_SITE_RELEASES
	SiteCopies       = C.BROOD_SITE_COPIES
	SiteFills        = C.BROOD_SITE_FILLS
	SiteHidesValue   = C.BROOD_SITE_HIDES_VALUE
	SiteOrdersLocal  = C.BROOD_SITE_ORDERS_LOCAL
	SiteOrdersGlobal = C.BROOD_SITE_ORDERS_GLOBAL
)

// ObjectOffset is the place of a parameter's struct brood_object in a checked argument block of some size.
func ObjectOffset(argumentBytes int64, parameter int) int64 {
	return argumentBytes - 8 - SizeofObject*int64(parameter+1)
}
