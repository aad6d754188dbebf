// What orders accesses within a launch. Barriers are followed exactly. Of atomics, only this is kept: up to when a group
// has released its accesses, and whether an item has acquired. That may overlook a race, but never makes one up.
#include "check.h"

static void take_segment(struct checked_group *group) {
    struct brood_checker *checker = group->checker;
    uint64_t index = load_relaxed(&checker->is_exhausted) ? MAX_SEGMENTS : atomic_fetch_add(&checker->segment_count, 1);
    if (index >= MAX_SEGMENTS) {
        store_relaxed(&checker->is_exhausted, true);
        group->segment = NULL;
        return;
    }
    struct segment *segment = &checker->segments[index];
    const struct brood_group *own = &group->activation->group;
    if (group->segment) {
        *segment = (struct segment){.first = group->segment, .group = CONTINUED};
    } else {
        uint64_t id = (own->group_id[2] * own->num_groups[1] + own->group_id[1]) * own->num_groups[0] + own->group_id[0];
        *(group->segment = segment) = (struct segment){.member = group->member, .group = id};
    }
    group->now = group->segment_start = (checker->first_segment + index) << STAMP_SEGMENT_SHIFT;
}

void start_clock(struct checked_group *group) {
    struct brood_checker *checker = group->checker;
    struct member *member = group->member;
    group->root_start = checker->first_segment << STAMP_SEGMENT_SHIFT;
    stamp none = 0, next = group->root_start + (load_relaxed(&checker->segment_count) << STAMP_SEGMENT_SHIFT);
    if (!load_relaxed(&member->started_at))
        atomic_compare_exchange_strong(&member->started_at, &none, next);
    group->segment = NULL;
    take_segment(group);
    group->local_barrier = group->global_barrier = group->now;
    group->fenced_at = 0;
    group->needs_tick = group->has_read_atomic = false;
    group->predecessor = NULL;
    group->all_have_acquired = member->depth > 0 && load_relaxed(&checker->has_acquired); // as may whatever it waited for
    for (uint32_t i = 0; i * MIN_SUB_GROUP_SIZE < group->items; i++)
        group->sub_group_barriers[i][0] = group->sub_group_barriers[i][1] = 0;
}

void tick(struct checked_group *group) {
    group->needs_tick = false;
    group->now += (stamp)1 << STAMP_TIME_SHIFT;
    if (group->segment && group->now >> STAMP_SEGMENT_SHIFT != group->segment_start >> STAMP_SEGMENT_SHIFT)
        take_segment(group);
}

struct segment *group_of(const struct brood_checker *checker, stamp access) {
    struct segment *segment = &checker->segments[(access >> STAMP_SEGMENT_SHIFT) - checker->first_segment];
    return segment->group == CONTINUED ? segment->first : segment;
}

// ---- Atomics and fences.

static void release_up_to(struct checked_group *group, stamp time) {
    if (group->segment && load_relaxed(&group->segment->released_at) < time)
        store_release(&group->segment->released_at, time);
}

void release_accesses(struct checked_group *group) {
    release_up_to(group, group->now);
    group->needs_tick = true;
}

static void acquire(struct checked_group *group, uint32_t item) {
    group->item_flags[item] |= HAS_ACQUIRED;
    if (!load_relaxed(&group->checker->has_acquired))
        store_relaxed(&group->checker->has_acquired, true);
}

void brood_check_hand_over(struct checked_group *group, uint64_t site, uint32_t item) {
    if (site & BROOD_SITE_RELEASES)
        release_accesses(group);
    if (site & BROOD_SITE_ACQUIRES)
        acquire(group, item);
}

void note_atomic(struct checked_group *group, uint64_t site, uint32_t item) {
    if (site & BROOD_SITE_WRITES)
        release_up_to(group, group->fenced_at);
    group->has_read_atomic |= !!(site & BROOD_SITE_READS);
    brood_check_hand_over(group, site, item);
}

// A fence orders nothing without an atomic.
void brood_check_fence(struct checked_group *group, uint64_t site, uint32_t item) {
    if (site & BROOD_SITE_RELEASES) {
        group->fenced_at = group->now;
        group->needs_tick = true;
    }
    if (site & BROOD_SITE_ACQUIRES && group->has_read_atomic)
        acquire(group, item);
}

bool is_ordered(struct checked_group *group, stamp access, uint32_t item, bool is_local) {
    const struct segment *by = is_local ? group->segment : group_of(group->checker, access);
    bool has_acquired = group->all_have_acquired || group->item_flags[item] & HAS_ACQUIRED;
    if (has_acquired && (access & BY_ATOMIC || time_of(access) <= load_acquire(&by->released_at)))
        return true;
    if (by->member != group->member)
        return (has_acquired && load_relaxed(&by->member->is_awaited)) || precedes_launch(group, by, access);
    if (by != group->segment)
        return false;
    if (access & BY_SEVERAL_GROUPS)
        return has_acquired;
    if (access < (is_local ? group->local_barrier : group->global_barrier) || (item_of(access) == item && !(access & BY_SEVERAL_ITEMS)))
        return true;
    // The items of one sub-group have had the same barriers, whose times no other has.
    stamp barrier = group->sub_group_barriers[item / MIN_SUB_GROUP_SIZE][is_local];
    return access < barrier && group->sub_group_barriers[item_of(access) / MIN_SUB_GROUP_SIZE][is_local] == barrier;
}

// ---- Barriers and collectives. Those of sub-groups keep no site: their items are never at two at once.

void brood_check_arrive(struct checked_group *group, uint64_t site, uint32_t item) {
    group->item_flags[item] |= size_of(site) ? HAS_ARRIVED_IN_SUB_GROUP : HAS_ARRIVED;
    if (size_of(site) || group->barrier_site == number_of(site))
        return;
    if (!group->barrier_site) {
        group->barrier_site = number_of(site);
        group->first_arrival = item;
    } else if (!group->other_barrier_site) {
        group->other_barrier_site = number_of(site);
        group->other_arrival = item;
    }
}

void report_divergence(struct checked_group *group, uint32_t first, uint32_t end, uint64_t site) {
    struct brood_finding finding = {.kind = BROOD_DIVERGENCE, .details[1] = end - first};
    uint32_t arrival = group->first_arrival;
    for (uint32_t item = end; item-- > first;) {
        if (group->item_flags[item] & (size_of(site) ? HAS_ARRIVED_IN_SUB_GROUP : HAS_ARRIVED)) {
            finding.details[0]++;
            arrival = item;
        }
    }
    if (!size_of(site) && group->other_barrier_site) {
        finding.other = actor_here(group, group->other_arrival, group->other_barrier_site);
        arrival = group->first_arrival;
        site = group->barrier_site;
    }
    finding.actor = actor_here(group, arrival, number_of(site));
    add_finding(group->checker, &finding);
}

// The first item to leave acts for all, which have then arrived if they ever will.
void brood_check_leave(struct checked_group *group, uint64_t site, uint32_t item) {
    uint8_t *flags = group->item_flags, arrived = size_of(site) ? HAS_ARRIVED_IN_SUB_GROUP : HAS_ARRIVED, all = arrived, any = 0;
    if (!(flags[item] & arrived))
        return;
    uint32_t first = size_of(site) ? item & -size_of(site) : 0, end = size_of(site) ? smaller(first + size_of(site), group->items) : group->items;
    for (uint32_t i = first; i < end; i++) {
        all &= flags[i];
        any |= flags[i];
    }
    if (!all || (!size_of(site) && group->other_barrier_site))
        report_divergence(group, first, end, site);
    bool orders_local = site & BROOD_SITE_ORDERS_LOCAL, orders_global = site & BROOD_SITE_ORDERS_GLOBAL;
    uint8_t acquired = orders_local || orders_global ? any & HAS_ACQUIRED : 0;
    for (uint32_t i = first; i < end; i++)
        flags[i] = (flags[i] & ~arrived) | acquired;
    if (orders_local || orders_global)
        tick(group);
    if (!size_of(site)) {
        group->barrier_site = group->other_barrier_site = 0;
        group->local_barrier = orders_local ? group->now : group->local_barrier;
        group->global_barrier = orders_global ? group->now : group->global_barrier;
        return;
    }
    for (uint32_t i = first / MIN_SUB_GROUP_SIZE; i * MIN_SUB_GROUP_SIZE < end; i++) {
        stamp *barriers = group->sub_group_barriers[i];
        barriers[false] = orders_global ? group->now : barriers[false];
        barriers[true] = orders_local ? group->now : barriers[true];
    }
}

#define DEFINE_FOR_GANG(name)                                                                                          \
    void brood_check_##name##_gang(struct checked_group *group, uint64_t site, const uint32_t *items, uint64_t mask) { \
        FOR_EACH_LANE(lane, mask) brood_check_##name(group, site, items[lane]);                                        \
    }
DEFINE_FOR_GANG(fence)
DEFINE_FOR_GANG(hand_over)

void brood_check_arrive_gang(struct checked_group *group, uint64_t site, const uint32_t *items, uint64_t mask) {
    brood_check_arrive(group, site, items[__builtin_ctzll(mask)]);
    uint8_t *restrict flags = group->item_flags, arrived = size_of(site) ? HAS_ARRIVED_IN_SUB_GROUP : HAS_ARRIVED;
    uint32_t first = items[0], count = 64 - __builtin_clzll(mask);
    if (mask & (mask + 1) || items[count - 1] != first + count - 1) { // the items of a gang ascend
        FOR_EACH_LANE(lane, mask) flags[items[lane]] |= arrived;
        return;
    }
    for (uint64_t item = first; item < first + count; item++)
        flags[item] |= arrived;
}

void brood_check_leave_gang(struct checked_group *group, uint64_t site, const uint32_t *items, uint64_t mask) {
    FOR_EACH_LANE(lane, size_of(site) ? mask : mask & -mask) brood_check_leave(group, site, items[lane]);
}
