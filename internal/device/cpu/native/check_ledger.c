// Ledgers, and the reservations that a group has open.
#include <stdlib.h>

#include "check.h"

static struct debt **bucket_of(const struct ledger *ledger, const uint64_t key[2]) {
    return &ledger->buckets[((key[0] * 31 + key[1]) * 0x9e3779b97f4a7c15 >> 32) % ledger->capacity];
}

static void link_debt(struct ledger *ledger, struct debt *debt) {
    struct debt **bucket = bucket_of(ledger, debt->key);
    debt->next = *bucket;
    *bucket = debt;
}

struct debt *ledger_find(const struct ledger *ledger, uint64_t first, uint64_t second) {
    struct debt *debt = ledger->count > 0 ? *bucket_of(ledger, (uint64_t[]){first, second}) : NULL;
    while (debt && (debt->key[0] != first || debt->key[1] != second))
        debt = debt->next;
    return debt;
}

static bool grow(struct ledger *ledger) {
    struct ledger old = *ledger;
    ledger->capacity = larger(2 * old.capacity, 16);
    if (!(ledger->buckets = calloc(ledger->capacity, sizeof *ledger->buckets))) {
        *ledger = old;
        return false;
    }
    for (size_t i = 0; i < old.capacity; i++)
        for (struct debt *debt = old.buckets[i], *next; debt; debt = next) {
            next = debt->next;
            link_debt(ledger, debt);
        }
    free(old.buckets);
    return true;
}

struct debt *ledger_add(struct ledger *ledger, uint64_t first, uint64_t second) {
    struct debt *debt = ledger_find(ledger, first, second);
    if (debt)
        return debt;
    if ((ledger->count == ledger->capacity && !grow(ledger)) || !(debt = malloc(sizeof *debt))) {
        ledger->is_incomplete = true;
        return NULL;
    }
    *debt = (struct debt){.key = {first, second}};
    link_debt(ledger, debt);
    ledger->count++;
    return debt;
}

void ledger_repay(struct ledger *ledger, struct debt *debt) {
    if (--debt->count > 0)
        return;
    struct debt **link = bucket_of(ledger, debt->key);
    while (*link != debt)
        link = &(*link)->next;
    *link = debt->next;
    ledger->count--;
    free(debt);
}

void ledger_close(struct ledger *ledger, struct brood_checker *checker, enum brood_finding_kind kind) {
    for (size_t i = 0; i < ledger->capacity; i++)
        for (struct debt *debt = ledger->buckets[i], *next; debt; debt = next) {
            if (checker)
                add_finding(checker, &(struct brood_finding){.kind = kind, .actor = debt->actor});
            next = debt->next;
            free(debt);
        }
    free(ledger->buckets);
    *ledger = (struct ledger){0};
}

// ---- All items of a work-group or sub-group make its calls, and its commit waits for them all. So the first to
// come back from either call can keep the books for the rest.

static uint64_t end_key(uint64_t site, uint64_t pipe) { return pipe + !!(site & BROOD_SITE_WRITES); }

void brood_check_reserved(struct checked_group *group, uint64_t site, uint32_t item, uint64_t pipe, uint64_t reservation) {
    struct debt *debt = ledger_add(&group->reservations, end_key(site, pipe), reservation);
    if (debt && debt->count == 0) {
        debt->count = 1;
        debt->actor = actor_here(group, item, number_of(site));
    }
}

uint64_t brood_check_reservation(struct checked_group *group, uint64_t site, uint32_t item, uint64_t pipe, uint64_t reservation) {
    const struct ledger *open = &group->reservations;
    if (reservation == BROOD_NO_RESERVATION || open->is_incomplete || ledger_find(open, end_key(site, pipe), reservation))
        return reservation;
    add_finding(group->checker, &(struct brood_finding){.kind = BROOD_REUSED_RESERVATION, .actor = actor_here(group, item, number_of(site))});
    return BROOD_NO_RESERVATION;
}

void brood_check_committed(struct checked_group *group, uint64_t site, uint32_t item, uint64_t pipe, uint64_t reservation) {
    (void)item;
    struct debt *debt = ledger_find(&group->reservations, end_key(site, pipe), reservation);
    if (debt)
        ledger_repay(&group->reservations, debt);
}
