// What the checker offers to Go.
#pragma once

#include <stdbool.h>

#include "../../../contract/abi/check.h"

// Memory in which races are sought. Spans are whole words, in order, and do not overlap.
struct brood_span {
    uint64_t start, bytes;
};

// A look-up finds an object for the addresses from its start to before its end.
struct brood_known_object {
    struct brood_object object;
    uint64_t end;
};

enum brood_finding_kind {
    BROOD_FAILED_CHECK, // which the site explains
    BROOD_RACE,
    BROOD_DIVERGENCE,
    BROOD_UNRELEASED_EVENT,
    BROOD_UNCOMMITTED_RESERVATION,
    BROOD_REUSED_RESERVATION,
};

// A work-item at a site. Its dimensions are 0 if there is none.
struct brood_actor {
    uint32_t site, enqueue_site, dimensions;
    bool is_child;
    uint64_t id[3];
};

enum brood_company { BROOD_ALONE, BROOD_WITH_OTHER_ITEMS, BROOD_WITH_OTHER_GROUPS };

// The details are these:
//   of an access that is skipped: its object's index or address, the offset, and the object's size;
//   of an image's coordinate: the axis, the coordinate, and the image's size along it;
//   of a race: the address, and the start and size of the object if the code knows them;
//   of a divergence: how many items have arrived, and how many should have.
struct brood_finding {
    enum brood_finding_kind kind;
    struct brood_actor actor, other;
    enum brood_company company; // of the other
    uint64_t details[3], count;
};

#define BROOD_MAX_FINDINGS 1024

// A checker serves one launch by the host at a time, with all its descendants. It is NULL for lack of memory.
struct brood_checker *brood_checker_create(bool is_full);
void brood_checker_free(struct brood_checker *checker);
// Copies its arguments. The objects are two lists, each in order: the launch's own, then all others.
// Returns false for lack of memory.
bool brood_checker_begin(struct brood_checker *checker, const struct brood_span *spans, uint64_t span_count,
                         const struct brood_known_object *objects, uint64_t own_count, uint64_t count);
// Returns the findings, which last until the next launch begins, and says whether races may have been overlooked for lack of room.
const struct brood_finding *brood_checker_end(struct brood_checker *checker, uint32_t *count, bool *is_exhausted);
