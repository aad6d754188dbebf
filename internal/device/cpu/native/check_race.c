// Holds each access against the stamps of its memory, and leaves its own. Two threads may do so for one word at once.
// A stamp may then be lost, but each is that of a true access.
#include <string.h>

#include "check.h"

enum deed { READ, WRITE, ATOMIC };

// What the lanes of one access share.
struct access {
    struct checked_group *group;
    uint64_t site, object, object_bytes;
    stamp base;
};

// What goes with the span of an address.
struct view {
    struct watched *span;
    bool is_local;
    // Stamps below the first are old. Those from the second to now are the group's since its last barrier.
    stamp old, own;
};

static struct watched *find_span(struct checked_group *group, uint64_t site, uint64_t address) {
    struct watched **recent = &group->recent_spans[site % COUNT(group->recent_spans)], *span = group->checker->spans;
    if (*recent && address - (*recent)->start < (*recent)->bytes)
        return *recent;
    for (uint64_t count = group->checker->span_count, half; (half = count / 2) > 0; count -= half)
        span += span[half].start <= address ? half : 0;
    return address - span->start < span->bytes ? *recent = span : NULL;
}

ALWAYS_INLINE struct view view_of(struct checked_group *group, uint64_t site, uint64_t address) {
    if (address - group->local.start < group->local.bytes)
        return (struct view){&group->local, true, group->local_barrier, larger(group->local_barrier, group->segment_start)};
    return (struct view){find_span(group, site, address), false, group->root_start, larger(group->global_barrier, group->segment_start)};
}

COLD static void report_race(const struct access *access, uint32_t item, uint64_t address, stamp earlier) {
    struct checked_group *group = access->group;
    if (count_again(group->checker, BROOD_RACE, number_of(access->site)))
        return;
    const struct segment *by = group_of(group->checker, earlier);
    bool is_own_group = by == group->segment;
    add_finding(group->checker, &(struct brood_finding){
        .kind = BROOD_RACE,
        .actor = actor_here(group, item, number_of(access->site)),
        .other = actor_in(by->member, by->group, item_of(earlier), (earlier & ((1 << STAMP_ITEM_SHIFT) - 1)) >> STAMP_SITE_SHIFT),
        .company = is_own_group && earlier & BY_SEVERAL_GROUPS ? BROOD_WITH_OTHER_GROUPS
                   : is_own_group && item_of(earlier) == item  ? BROOD_WITH_OTHER_ITEMS
                                                               : BROOD_ALONE,
        .details = {address, access->object, access->object_bytes},
    });
}

ALWAYS_INLINE bool is_concurrent(struct checked_group *group, const struct view *view, stamp earlier, stamp mine) {
    if (earlier < view->old)
        return false;
    if (earlier >= view->own && time_of(earlier) <= group->now && item_of(earlier) == item_of(mine) && !(earlier & (BY_SEVERAL_ITEMS | BY_SEVERAL_GROUPS)))
        return false;
    if (!view->is_local && earlier >= group->segment_start && earlier < view->own && !(earlier & BY_SEVERAL_GROUPS))
        return false;
    return !is_ordered(group, earlier, item_of(mine), view->is_local);
}

// The stamp of two accesses that nothing orders keeps the earlier's name.
ALWAYS_INLINE void join(struct checked_group *group, const struct view *view, _Atomic stamp *cell, stamp earlier) {
    bool is_own_group = view->is_local || (earlier >= group->segment_start && time_of(earlier) <= group->now) || group_of(group->checker, earlier) == group->segment;
    stamp joined = earlier | (is_own_group ? BY_SEVERAL_ITEMS : BY_SEVERAL_GROUPS);
    if (joined != earlier)
        store_release(cell, joined);
}

// The writes of a plain stamp with several writers were all of one value.
static inline bool is_one_value(stamp write) { return !(write & BY_ATOMIC) && write & (BY_SEVERAL_ITEMS | BY_SEVERAL_GROUPS); }

// Checks one word or byte, and returns the stamp of an access that races with this one, or 0. With leaves_stamp, the
// cell is the access's own size. A write has then stored its value, so that a later one can be held against it.
ALWAYS_INLINE stamp visit(const struct access *access, const struct view *view, struct cells *cells, uint64_t index, enum deed deed, stamp mine,
                          bool leaves_stamp, char *memory, const char *value, size_t bytes) {
    struct checked_group *group = access->group;
    stamp write = load_acquire(&cells->writes[index]), read = load_acquire(&cells->reads[index]), rival = 0;
    bool writes = deed == WRITE || (deed == ATOMIC && access->site & BROOD_SITE_WRITES);
    bool meets_write = is_concurrent(group, view, write, mine), meets_read = is_concurrent(group, view, read, mine);
    bool is_alike = meets_write && (deed == ATOMIC ? write & BY_ATOMIC : value && !(write & BY_ATOMIC) && memcmp(memory, value, bytes) == 0);
    if (meets_write && !is_alike && (writes || !is_one_value(write)))
        rival = write;
    else if (writes && meets_read && !(deed == ATOMIC ? read & BY_ATOMIC : is_alike))
        rival = read;
    if (!leaves_stamp)
        return rival;
    if (value)
        memmove(memory, value, bytes);
    if (writes && is_alike)
        join(group, view, &cells->writes[index], write);
    else if (writes)
        store_release(&cells->writes[index], mine);
    else if (!meets_read || (deed == READ && read & BY_ATOMIC))
        store_release(&cells->reads[index], mine);
    else if (deed == READ || read & BY_ATOMIC)
        join(group, view, &cells->reads[index], read);
    return rival;
}

static inline void mark_used(struct cells *cells) {
    if (unlikely(!load_relaxed(&cells->is_used)))
        store_relaxed(&cells->is_used, true);
}

// Takes an access of any size apart. It is held against the stamps of both sizes.
static void check_parts(const struct access *access, enum deed deed, uint32_t item, uint64_t address, uint64_t value) {
    struct view view = view_of(access->group, access->site, address);
    struct watched *span = view.span;
    if (!span)
        return;
    uint64_t site = access->site, start = address - span->start, end = smaller(start + size_of(site), span->bytes), filling = (uint8_t)value * 0x01010101u;
    stamp mine = access->base | (stamp)item << STAMP_ITEM_SHIFT;
    bool is_reported = false;
    for (uint64_t at = start, bytes; at < end; at += bytes) {
        bytes = at % WORD_BYTES == 0 && end - at >= WORD_BYTES ? WORD_BYTES : 1;
        char *memory = (char *)(span->start + at);
        const char *part = deed != WRITE || site & BROOD_SITE_HIDES_VALUE ? NULL
                           : site & BROOD_SITE_FILLS                      ? (char *)&filling
                                                                          : (site & BROOD_SITE_COPIES ? (char *)value : (char *)&value) + (at - start);
        stamp rival = 0;
        if (bytes == 1) {
            if (load_relaxed(&span->of_words.is_used))
                rival = visit(access, &view, &span->of_words, at / WORD_BYTES, deed, mine, false, memory, part, 1);
            mark_used(&span->of_bytes);
            rival = visit(access, &view, &span->of_bytes, at, deed, mine, true, memory, part, 1) ?: rival;
        } else {
            for (int i = 0; i < WORD_BYTES && load_relaxed(&span->of_bytes.is_used); i++)
                rival = visit(access, &view, &span->of_bytes, at + i, deed, mine, false, memory + i, part ? part + i : NULL, 1) ?: rival;
            mark_used(&span->of_words);
            rival = visit(access, &view, &span->of_words, at / WORD_BYTES, deed, mine, true, memory, part, WORD_BYTES) ?: rival;
        }
        if (unlikely(rival) && !is_reported) {
            report_race(access, item, span->start + at, rival);
            is_reported = true;
        }
    }
}

// ---- Quick ways for plain accesses to whole words. Each returns false unless it is plain that they race with nothing.

// The stamps below old are from before, and those from own to end are the group's since its last barrier.
struct times {
    stamp old, own, end;
};

static inline bool is_own(struct times times, stamp earlier) { return earlier - times.own < times.end - times.own; }

// It has no branch, so that a loop over it is vectorized.
static inline bool is_old_or_mine(struct times times, stamp earlier, stamp mine) {
    const stamp who = (((stamp)1 << STAMP_TIME_SHIFT) - ((stamp)1 << STAMP_ITEM_SHIFT)) | BY_SEVERAL_ITEMS | BY_SEVERAL_GROUPS | BY_ATOMIC;
    return (earlier < times.old) | (is_own(times, earlier) & !((earlier ^ mine) & who));
}

ALWAYS_INLINE bool check_word(struct times times, const struct cells *cells, enum deed deed, stamp mine, uint64_t index, void *memory, const void *value) {
    stamp read = load_relaxed(&cells->reads[index]), write = load_relaxed(&cells->writes[index]);
    if (write >= times.old && !is_old_or_mine(times, write, mine))
        return false;
    if (read >= times.old && !is_old_or_mine(times, read, mine)) {
        if (deed != READ || !is_own(times, read) || read & BY_ATOMIC)
            return false;
        store_relaxed(&cells->reads[index], read | BY_SEVERAL_ITEMS);
        return true;
    }
    if (deed == WRITE)
        memcpy(memory, value, WORD_BYTES);
    store_release(deed == WRITE ? &cells->writes[index] : &cells->reads[index], mine);
    return true;
}

// Serves the lanes of neighbouring items that access neighbouring numbers of one or two words. A vector's stamps are not torn.
ALWAYS_INLINE bool check_row_of(uint64_t words, struct times times, const struct watched *span, stamp base, uint64_t count,
                                const uint32_t *restrict items, const uint64_t *restrict addresses, const uint64_t *restrict values) {
    uint64_t at = addresses[0] - span->start, bytes = words * WORD_BYTES, doubt = at % WORD_BYTES;
    if (at >= span->bytes || count * bytes > span->bytes - at)
        return false;
    stamp *writes = (stamp *)span->of_words.writes + at / WORD_BYTES, *reads = (stamp *)span->of_words.reads + at / WORD_BYTES;
    const stamp first = base | (stamp)items[0] << STAMP_ITEM_SHIFT;
    for (uint64_t lane = 0; lane < count; lane++)
        doubt |= (addresses[lane] - addresses[0] - lane * bytes) | (uint32_t)(items[lane] - items[0] - lane);
    if (doubt)
        return false;
    for (uint64_t i = 0; i < count * words; i++) {
        stamp mine = first + (i / words << STAMP_ITEM_SHIFT);
        doubt |= !(is_old_or_mine(times, writes[i], mine) & is_old_or_mine(times, reads[i], mine));
    }
    if (doubt)
        return false;
    char *restrict memory = (char *)addresses[0];
    for (uint64_t lane = 0; values && lane < count; lane++)
        memcpy(memory + lane * bytes, words == 1 ? (const void *)&(uint32_t){values[lane]} : &values[lane], bytes);
    atomic_thread_fence(memory_order_release);
    for (uint64_t i = 0; i < count * words; i++)
        (values ? writes : reads)[i] = first + (i / words << STAMP_ITEM_SHIFT);
    return true;
}

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) // a resolver would run before the sanitizer has started
__attribute__((target_clones("avx512f", "avx2", "default"))) // SSE2 cannot compare stamps
#endif
static bool check_row(uint64_t words, const struct times *times, const struct watched *span, stamp base, uint64_t count, const uint32_t *items,
                      const uint64_t *addresses, const uint64_t *values) {
    return words == 1 ? check_row_of(1, *times, span, base, count, items, addresses, values) : check_row_of(2, *times, span, base, count, items, addresses, values);
}

ALWAYS_INLINE void check_words(const struct access *access, const struct view *view, enum deed deed, const uint32_t *items, const uint64_t *addresses,
                               const uint64_t *values, uint64_t mask) {
    enum { MIN_ROW = 4 };
    const struct watched *span = view->span;
    const struct times times = {view->old, view->own, access->group->now + ((stamp)1 << STAMP_TIME_SHIFT)};
    const struct cells cells = {span->of_words.writes, span->of_words.reads, true};
    const uint64_t start = span->start, bytes = span->bytes, size = size_of(access->site), copies = access->site & BROOD_SITE_COPIES;
    bool is_row = mask >> (MIN_ROW - 1) && !(mask & (mask + 1)) && size <= 2 * WORD_BYTES && !copies;
    if (is_row && check_row(size / WORD_BYTES, &times, span, access->base, 64 - __builtin_clzll(mask), items, addresses, values))
        return;
    FOR_EACH_LANE(lane, mask) {
        uint64_t at = addresses[lane] - start, value = deed == WRITE ? values[lane] : 0, done = 0;
        stamp mine = access->base | (stamp)items[lane] << STAMP_ITEM_SHIFT;
        const char *source = copies ? (char *)value : (char *)&value;
        if (at < bytes && size <= bytes - at && at % WORD_BYTES == 0)
            while (done < size && check_word(times, &cells, deed, mine, (at + done) / WORD_BYTES, (char *)addresses[lane] + done, source + done))
                done += WORD_BYTES;
        if (unlikely(done < size))
            check_parts(access, deed, items[lane], addresses[lane], value);
    }
}

ALWAYS_INLINE void check_gang(ACCESS_PARAMETERS, enum deed deed, const uint32_t *items, const uint64_t *addresses, const uint64_t *values, uint64_t mask) {
    if (deed != ATOMIC && unlikely(group->needs_tick))
        tick(group);
    if (unlikely(!group->segment))
        return;
    uint32_t number = number_of(site) < 1 << (STAMP_ITEM_SHIFT - STAMP_SITE_SHIFT) ? number_of(site) : 0;
    struct access access = {group, site, object, object_bytes, group->now | number << STAMP_SITE_SHIFT | (deed == ATOMIC ? BY_ATOMIC : 0)};
    const struct view view = view_of(group, site, addresses[__builtin_ctzll(mask)]);
    if (deed != ATOMIC && size_of(site) > 0 && size_of(site) % WORD_BYTES == 0 && !(site & (BROOD_SITE_FILLS | BROOD_SITE_HIDES_VALUE)) && view.span &&
        load_relaxed(&view.span->of_words.is_used) && !load_relaxed(&view.span->of_bytes.is_used)) {
        check_words(&access, &view, deed, items, addresses, values, mask);
        return;
    }
    FOR_EACH_LANE(lane, mask) {
        check_parts(&access, deed, items[lane], addresses[lane], deed == WRITE ? values[lane] : 0);
        if (deed == ATOMIC)
            note_atomic(group, site, items[lane]);
    }
}

void brood_check_read(ACCESS_PARAMETERS, uint32_t item, uint64_t address) {
    check_gang(group, site, object, object_bytes, READ, &item, &address, NULL, 1);
}

void brood_check_read_gang(ACCESS_PARAMETERS, const uint32_t *items, const uint64_t *addresses, uint64_t mask) {
    check_gang(group, site, object, object_bytes, READ, items, addresses, NULL, mask);
}

void brood_check_write(ACCESS_PARAMETERS, uint32_t item, uint64_t address, uint64_t value) {
    check_gang(group, site, object, object_bytes, WRITE, &item, &address, &value, 1);
}

void brood_check_write_gang(ACCESS_PARAMETERS, const uint32_t *items, const uint64_t *addresses, const uint64_t *values, uint64_t mask) {
    check_gang(group, site, object, object_bytes, WRITE, items, addresses, values, mask);
}

void brood_check_atomic(ACCESS_PARAMETERS, uint32_t item, uint64_t address) {
    check_gang(group, site, object, object_bytes, ATOMIC, &item, &address, NULL, 1);
}

void brood_check_atomic_gang(ACCESS_PARAMETERS, const uint32_t *items, const uint64_t *addresses, uint64_t mask) {
    check_gang(group, site, object, object_bytes, ATOMIC, items, addresses, NULL, mask);
}
