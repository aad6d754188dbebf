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
    bool is_own = view->is_local || (earlier >= group->segment_start && time_of(earlier) <= group->now) || group_of(group->checker, earlier) == group->segment;
    stamp joined = earlier | (is_own ? BY_SEVERAL_ITEMS : BY_SEVERAL_GROUPS);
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

// Deals with a plain access to whole words that plainly races with nothing, or returns false.
ALWAYS_INLINE bool check_quickly(const struct view *view, const struct cells *cells, enum deed deed, stamp mine, stamp end, uint64_t index,
                                 uint32_t *memory, uint32_t value) {
    stamp read = load_relaxed(&cells->reads[index]), write = load_relaxed(&cells->writes[index]);
    const stamp who = (((stamp)1 << STAMP_TIME_SHIFT) - ((stamp)1 << STAMP_ITEM_SHIFT)) | BY_SEVERAL_ITEMS | BY_SEVERAL_GROUPS | BY_ATOMIC;
    bool is_own_read = read - view->own < end - view->own, is_my_read = is_own_read && !((read ^ mine) & who);
    if (write >= view->old && !(write - view->own < end - view->own && !((write ^ mine) & who)))
        return false;
    if (read >= view->old && !is_my_read) {
        if (deed != READ || !is_own_read || read & BY_ATOMIC)
            return false;
        store_relaxed(&cells->reads[index], read | BY_SEVERAL_ITEMS);
        return true;
    }
    if (deed == WRITE)
        *memory = value;
    store_release(deed == WRITE ? &cells->writes[index] : &cells->reads[index], mine);
    return true;
}

ALWAYS_INLINE void check_gang(ACCESS_PARAMETERS, enum deed deed, const uint32_t *items, const uint64_t *addresses, const uint64_t *values, uint64_t mask) {
    if (deed != ATOMIC && unlikely(group->needs_tick))
        tick(group);
    if (unlikely(!group->segment))
        return;
    uint32_t number = number_of(site) < 1 << (STAMP_ITEM_SHIFT - STAMP_SITE_SHIFT) ? number_of(site) : 0;
    struct access access = {group, site, object, object_bytes, group->now | number << STAMP_SITE_SHIFT | (deed == ATOMIC ? BY_ATOMIC : 0)};
    const struct view view = view_of(group, site, addresses[__builtin_ctzll(mask)]);
    struct watched *span = view.span;
    if (deed != ATOMIC && size_of(site) == WORD_BYTES && !(site & (BROOD_SITE_COPIES | BROOD_SITE_FILLS | BROOD_SITE_HIDES_VALUE)) && span &&
        load_relaxed(&span->of_words.is_used) && !load_relaxed(&span->of_bytes.is_used)) {
        const struct cells cells = {span->of_words.writes, span->of_words.reads, true};
        const uint64_t start = span->start, bytes = span->bytes;
        const stamp base = access.base, end = group->now + ((stamp)1 << STAMP_TIME_SHIFT);
        FOR_EACH_LANE(lane, mask) {
            uint64_t at = addresses[lane] - start, value = deed == WRITE ? values[lane] : 0;
            if (unlikely(at >= bytes || at % WORD_BYTES ||
                         !check_quickly(&view, &cells, deed, base | (stamp)items[lane] << STAMP_ITEM_SHIFT, end, at / WORD_BYTES, (uint32_t *)addresses[lane], value)))
                check_parts(&access, deed, items[lane], addresses[lane], value);
        }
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
