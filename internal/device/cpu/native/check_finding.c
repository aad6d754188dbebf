// Findings. One that is known is counted without a lock.
#include "check.h"

static uint64_t key_of(enum brood_finding_kind kind, uint32_t site) { return (uint64_t)(kind + 1) << 32 | site; }

// Returns where a key is, or belongs. The table is never more than half full.
static size_t slot_for(struct brood_checker *checker, uint64_t key) {
    size_t slot = (key * 0x9e3779b97f4a7c15 >> 32) % COUNT(checker->finding_keys);
    for (uint64_t there; (there = load_acquire(&checker->finding_keys[slot])) && there != key;)
        slot = (slot + 1) % COUNT(checker->finding_keys);
    return slot;
}

bool count_again(struct brood_checker *checker, enum brood_finding_kind kind, uint32_t site) {
    size_t slot = slot_for(checker, key_of(kind, site));
    bool is_known = load_acquire(&checker->finding_keys[slot]) == key_of(kind, site);
    if (is_known)
        __atomic_fetch_add(&checker->findings[checker->finding_places[slot]].count, 1, __ATOMIC_RELAXED);
    return is_known;
}

void add_finding(struct brood_checker *checker, const struct brood_finding *finding) {
    if (count_again(checker, finding->kind, finding->actor.site))
        return;
    spin_lock(&checker->lock);
    if (!count_again(checker, finding->kind, finding->actor.site) && checker->finding_count < BROOD_MAX_FINDINGS) {
        uint64_t key = key_of(finding->kind, finding->actor.site);
        size_t slot = slot_for(checker, key);
        checker->findings[checker->finding_count] = *finding;
        checker->findings[checker->finding_count].count = 1;
        checker->finding_places[slot] = checker->finding_count++;
        store_release(&checker->finding_keys[slot], key);
    }
    spin_unlock(&checker->lock);
}

struct brood_actor actor_in(const struct member *member, uint64_t group, uint32_t item, uint32_t site) {
    struct brood_actor actor = {site, member->site, member->dimensions, member->depth > 0, {0}};
    for (int d = 0; d < member->dimensions; d++) {
        uint64_t groups = (member->global[d] - 1) / member->local[d] + 1, first = group % groups * member->local[d];
        uint64_t size = smaller(member->local[d], member->global[d] - first);
        actor.id[d] = member->offset[d] + first + item % size;
        group /= groups;
        item /= size;
    }
    return actor;
}

struct brood_actor actor_here(const struct checked_group *group, uint32_t item, uint32_t site) {
    const struct brood_group *own = &group->activation->group;
    struct brood_actor actor = {site, group->member->site, own->work_dim, group->member->depth > 0, {0}};
    for (int d = 0; d < 3; d++) {
        actor.id[d] = own->global_offset[d] + own->group_id[d] * own->enqueued_local_size[d] + item % own->local_size[d];
        item /= own->local_size[d];
    }
    return actor;
}

void brood_check_report(struct checked_group *group, uint64_t site, uint64_t first, uint64_t second, uint64_t third,
                        uint64_t id0, uint64_t id1, uint64_t id2) {
    if (count_again(group->checker, BROOD_FAILED_CHECK, site))
        return;
    const struct member *member = group->member;
    struct brood_actor actor = {site, member->site, group->activation->group.work_dim, member->depth > 0, {id0, id1, id2}};
    add_finding(group->checker, &(struct brood_finding){.kind = BROOD_FAILED_CHECK, .actor = actor, .details = {first, second, third}});
}

uint64_t brood_check_has_bits(struct checked_group *group, uint64_t count, const char *bytes) {
    (void)group;
    char bits = 0;
    for (uint64_t i = 0; i < count; i++)
        bits |= bytes[i];
    return bits != 0;
}
