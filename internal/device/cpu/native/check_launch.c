// The checker of a launch by the host. It is used again, since fresh shadow memory costs a fault for each page.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"

enum { SHADOW_BYTES_PER_WORD = 2 * sizeof(stamp) * (1 + WORD_BYTES) };

static void *map_sparse(uint64_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void drop_shadow(struct brood_checker *checker) {
    if (checker->shadow)
        munmap(checker->shadow, checker->shadow_bytes);
    checker->shadow = NULL;
    checker->shadow_bytes = 0;
    checker->first_segment = 1;
}

struct brood_checker *brood_checker_create(bool is_full) {
    struct brood_checker *checker = map_sparse(sizeof *checker);
    if (checker) {
        checker->is_full = is_full;
        checker->segments = is_full ? map_sparse(MAX_SEGMENTS * sizeof(struct segment)) : NULL;
        checker->first_segment = 1;
    }
    return checker;
}

void brood_checker_free(struct brood_checker *checker) {
    drop_shadow(checker);
    if (checker->segments)
        munmap(checker->segments, MAX_SEGMENTS * sizeof(struct segment));
    free(checker->objects);
    free(checker->spans);
    munmap(checker, sizeof *checker);
}

// The words' stamps come first, so that launches of different shapes use the same pages.
static bool place_shadow(struct brood_checker *checker, const struct brood_span *spans) {
    uint64_t words = 0;
    for (uint64_t i = 0; i < checker->span_count; i++)
        words += spans[i].bytes / WORD_BYTES;
    uint64_t bytes = words * SHADOW_BYTES_PER_WORD;
    if (bytes > checker->shadow_bytes || (checker->first_segment + MAX_SEGMENTS) >> (64 - STAMP_SEGMENT_SHIFT)) {
        drop_shadow(checker);
        if (bytes > 0 && !(checker->shadow = map_sparse(bytes)))
            return false;
        checker->shadow_bytes = bytes;
    }
    _Atomic stamp *of_words = (_Atomic stamp *)checker->shadow, *of_bytes = of_words + 2 * words;
    for (uint64_t i = 0; i < checker->span_count; i++) {
        uint64_t size = spans[i].bytes;
        checker->spans[i] = (struct watched){spans[i].start, size, {of_words, of_words + size / WORD_BYTES, false}, {of_bytes, of_bytes + size, false}};
        of_words += 2 * (size / WORD_BYTES);
        of_bytes += 2 * size;
    }
    return true;
}

bool brood_checker_begin(struct brood_checker *checker, const struct brood_span *spans, uint64_t span_count,
                         const struct brood_known_object *objects, uint64_t own_count, uint64_t count) {
    static _Atomic uint64_t generations;
    free(checker->objects);
    free(checker->spans);
    checker->objects = calloc(count + 1, sizeof *objects);
    checker->spans = calloc(span_count + 1, sizeof *checker->spans);
    if (!checker->objects || !checker->spans)
        return false;
    for (uint64_t i = 0; i < count; i++)
        checker->objects[i] = objects[i];
    checker->own_count = own_count;
    checker->object_count = count;
    checker->span_count = span_count;
    checker->generation = ++generations;
    checker->first_segment += smaller(checker->segment_count, MAX_SEGMENTS);
    checker->segment_count = 0;
    checker->is_exhausted = checker->is_full && (!checker->segments || !place_shadow(checker, spans));
    checker->has_acquired = false;
    checker->root = (struct member){0};
    checker->overflow = (struct member){.depth = 1};
    if (checker->finding_count > 0)
        memset(checker->finding_keys, 0, sizeof checker->finding_keys);
    checker->finding_count = 0;
    return true;
}

const struct brood_finding *brood_checker_end(struct brood_checker *checker, uint32_t *count, bool *is_exhausted) {
    ledger_close(&checker->events, checker, BROOD_UNRELEASED_EVENT);
    for (struct member *member = checker->members, *next; member; member = next) {
        next = member->next;
        free(member);
    }
    checker->members = NULL;
    checker->member_count = 0;
    *count = checker->finding_count;
    *is_exhausted = checker->is_exhausted;
    return checker->findings;
}
