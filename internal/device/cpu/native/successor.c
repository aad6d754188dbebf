// Lets a host's launch go on with better code than it began with. The launch keeps its kernel, by
// which its groups have been cut and its local buffers placed, and each activation changes its own code.
#include "activation.h"

// Linux moves no thread to a core that is idle for less than half of this.
enum { NAP_NS = 1000 * 1000 };

static bool can_replace(const struct brood_kernel *kernel, const struct brood_kernel *successor) {
    bool waits_only_now = successor->flags & ~kernel->flags & BROOD_KERNEL_WAITS;
    bool sees_joined_groups = kernel->flags & ~successor->flags & BROOD_KERNEL_IGNORES_GROUPS;
    return !waits_only_now && !sees_joined_groups && !((kernel->flags | successor->flags) & BROOD_KERNEL_USES_PIPES) &&
           kernel->site_count + successor->site_count == 0 && successor->local_variable_bytes <= kernel->local_variable_bytes;
}

void brood_pool_replace(struct brood_pool *pool, uint64_t ticket, bool is_being_made, const struct brood_kernel *successor) {
    spin_lock(&pool->lock);
    FOR_EACH(struct link, link, &pool->roots) {
        struct root *root = (struct root *)((char *)link - offsetof(struct root, link));
        if (root->outcome.ticket != ticket)
            continue;
        const struct brood_kernel *kernel = root->launch->kernel;
        if (successor && can_replace(kernel, successor))
            store_release(&root->successor, successor);
        store_relaxed(&root->is_replaced, load_relaxed(&root->successor) || (is_being_made && kernel->flags & BROOD_KERNEL_IS_QUICK));
    }
    spin_unlock(&pool->lock);
}

// A core does more for the launch in the compiler than in quick code. The other slots go on, in case the launch is nearly over.
static void leave_core_to_compiler(struct brood_worker_slot *slot, struct activation *activation) {
    struct root *root = activation->root;
    struct team *team = activation->team;
    uint32_t slots = slot->pool->size;
    if (slots == 1 || slot->index != slots - 1 || !team || activation->code->flags & BROOD_KERNEL_WAITS)
        return;
    spin_lock(&slot->pool->lock);
    bool has_all_slots = team->joined >= slots;
    spin_unlock(&slot->pool->lock);
    while (has_all_slots && load_relaxed(&root->is_replaced) && !load_relaxed(&root->successor) && !has_given_up(root) && team_has_groups(team))
        pause_for(NAP_NS);
}

// Without memory for a larger frame, the activation keeps its code.
static bool make_frame_fit(struct brood_pool *pool, struct activation *activation, uint64_t frame_bytes) {
    if (frame_bytes >= activation->frame_capacity) {
        uint64_t capacity = round_up(frame_bytes + 1, MIN_FRAME_BYTES);
        struct brood_allocation frame = frame_bytes <= pool->max_frame_bytes ? brood_allocate(capacity) : (struct brood_allocation){0};
        if (!frame.start)
            return false;
        brood_deallocate(activation->frame);
        activation->frame = frame;
        activation->frame_capacity = capacity;
    }
    activation->group.frame_bytes = frame_bytes;
    return true;
}

void change_over(struct brood_worker_slot *slot, struct activation *activation) {
    bool has_begun_group = activation->stalls > 0;
    if (has_begun_group || activation->launch != activation->root->launch)
        return;
    if (!load_relaxed(&activation->root->successor))
        leave_core_to_compiler(slot, activation);
    const struct brood_kernel *successor = load_acquire(&activation->root->successor);
    if (successor && activation->code != successor && make_frame_fit(slot->pool, activation, frame_bytes_with(activation->launch, successor)))
        activation->code = successor;
}

// Each piece of the group runs as a group of its own, whose id is that of its first item.
enum brood_group_status brood_run_item_by_item(const void *arguments, struct brood_group *group, void *frame) {
    (void)frame; // a successor may bring another
    struct activation *activation = activation_of(group->context);
    struct brood_group piece = *group;
    uint64_t first[3];
    for (int d = 0; d < 3; d++) {
        first[d] = group->group_id[d] * group->enqueued_local_size[d];
        piece.local_size[d] = piece.enqueued_local_size[d] = 1;
    }
    for (uint64_t row = 0; row < group->local_size[1] * group->local_size[2]; row++) {
        piece.group_id[1] = first[1] + row % group->local_size[1];
        piece.group_id[2] = first[2] + row / group->local_size[1];
        for (uint64_t x = 0; x < group->local_size[0]; x += piece.local_size[0]) {
            if (unlikely(load_relaxed(&activation->root->is_replaced)))
                change_over(activation->slot, activation);
            const struct brood_kernel *code = activation->code;
            piece.group_id[0] = first[0] + x;
            piece.local_size[0] = code->run_items ? 1 : group->local_size[0] - x;
            piece.frame_bytes = group->frame_bytes;
            (code->run_items ? code->run_items : code->run)(arguments, &piece, activation->frame.start);
        }
    }
    return BROOD_GROUP_DONE;
}
