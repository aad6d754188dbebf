// Chooses local sizes. Work-items are vectorized along one dimension, and memory is nearly always
// contiguous along it, so groups are long rows; there are enough of them to balance all worker slots.
#include "launch.h"

enum {
    GROUPS_PER_SLOT = 16,
    // Enough items to hide the cost of starting a group.
    MAX_CHOSEN_GROUP = 1024,
    // Values that cross a barrier are saved for each item, and should stay in the nearest cache.
    MAX_GROUP_WITH_BARRIERS = 256,
    // Longer rows would undo the tiles that a program asked for.
    MAX_TILE_ROW = 128,
    MIN_GROUPS_PER_SLOT = 2,
    MAX_CHOSEN_FRAME_BYTES = 256 << 10,
};

static int row_dimension(const struct brood_kernel *kernel) {
    return kernel->flags & BROOD_KERNEL_LANES_ALONG_Y ? 1 : 0;
}

static uint64_t max_length_or(const struct brood_kernel *kernel, uint64_t usual) {
    return kernel->flags & BROOD_KERNEL_WANTS_LONG_GROUPS ? BROOD_MAX_GROUP_SIZE : usual;
}

static uint64_t max_group(const struct brood_kernel *kernel) {
    uint64_t items = kernel->flags & BROOD_KERNEL_HAS_BARRIERS ? MAX_GROUP_WITH_BARRIERS : max_length_or(kernel, MAX_CHOSEN_GROUP);
    while (items > kernel->lanes && items * kernel->item_bytes > MAX_CHOSEN_FRAME_BYTES)
        items /= 2;
    return items;
}

// Returns a multiple of the lanes.
static uint64_t ideal_group(const struct brood_pool *pool, const struct brood_kernel *kernel,
                            const uint64_t global[3], uint64_t min_items) {
    uint64_t items = global[0] * global[1] * global[2] / (pool->size * GROUPS_PER_SLOT);
    return round_up(smaller(larger(items, min_items), max_group(kernel)), kernel->lanes);
}

static uint64_t largest_divisor(uint64_t value, uint64_t limit) {
    uint64_t divisor = smaller(value, limit);
    while (value % divisor != 0)
        divisor--;
    return divisor;
}

// Finds the divisor of a row that wastes least on masked tails, on starting groups and, past the
// ideal size, on slots left without work.
static uint64_t best_row_divisor(uint64_t row, uint64_t ideal, uint64_t lanes) {
    enum { VECTORS_PER_START = 2 };
    if (row <= ideal || row % ideal == 0)
        return smaller(row, ideal);
    uint64_t limit = smaller(smaller(row, ideal * GROUPS_PER_SLOT), BROOD_MAX_GROUP_SIZE), best = 1;
    double best_cost = __builtin_inf();
    for (uint64_t size = 1; size <= limit; size++) {
        if (row % size != 0)
            continue;
        double cost = (double)(round_up(size, lanes) + VECTORS_PER_START * lanes) / size;
        if (size > ideal)
            cost *= 1 + (double)size / (ideal * GROUPS_PER_SLOT);
        if (cost < best_cost) {
            best = size;
            best_cost = cost;
        }
    }
    return best;
}

// Cuts a row into nearly equal parts, of which only the last has a masked tail.
static uint64_t even_part(uint64_t row, uint64_t ideal, uint64_t lanes) {
    if (row <= ideal)
        return row;
    uint64_t parts = (row - 1) / ideal + 1;
    return round_up((row - 1) / parts + 1, lanes);
}

static void choose(const struct brood_kernel *kernel, uint64_t ideal, bool uniform,
                   const uint64_t global[3], uint64_t local[3]) {
    int along = row_dimension(kernel);
    local[along] = uniform ? best_row_divisor(global[along], ideal, kernel->lanes)
                           : even_part(global[along], ideal, kernel->lanes);
    uint64_t room = larger(ideal / round_up(local[along], kernel->lanes), 1);
    for (int d = 0; d < 3; d++) {
        if (d == along)
            continue;
        local[d] = uniform ? largest_divisor(global[d], room) : smaller(global[d], room);
        room /= local[d];
    }
}

// A kernel that sees its groups must get the same ones in all its variants, so nothing about its code may count.
static const struct brood_kernel *chooser_for(const struct brood_kernel *kernel) {
    static const struct brood_kernel any_variant = {.lanes = BROOD_SUB_GROUP_SIZE, .flags = BROOD_KERNEL_HAS_BARRIERS};
    return kernel->flags & BROOD_KERNEL_IGNORES_GROUPS ? kernel : &any_variant;
}

void brood_choose_local_size(const struct brood_pool *pool, const struct brood_kernel *kernel,
                             bool uniform, struct brood_range *range) {
    uniform &= !(kernel->flags & BROOD_KERNEL_IGNORES_GROUPS);
    kernel = chooser_for(kernel);
    choose(kernel, ideal_group(pool, kernel, range->global, 1), uniform, range->global,
           range->local);
}

void choose_child_local_size(const struct brood_pool *pool, const struct brood_kernel *kernel,
                             const uint64_t global[3], uint64_t local[3]) {
    kernel = chooser_for(kernel);
    choose(kernel, ideal_group(pool, kernel, global, MIN_CHILD_GROUP), false, global, local);
}

static void lengthen_along(const struct brood_pool *pool, struct launch *launch, int along, uint64_t lanes) {
    const struct brood_kernel *kernel = launch->kernel;
    uint64_t row = launch->global[along], rows_in_group = 1, stacks = 1;
    for (int d = 0; d < 3; d++) {
        if (d != along && launch->global[d] > 1) {
            rows_in_group *= launch->local[d];
            stacks *= (launch->global[d] - 1) / launch->local[d] + 1;
        }
    }
    // Groups are only ever joined, since a child may wait for its parent's.
    uint64_t length = launch->local[along], max_length = max_length_or(kernel, rows_in_group > 1 ? MAX_TILE_ROW : MAX_CHOSEN_GROUP);
    if (kernel->flags & BROOD_KERNEL_WAITS) // its items take turns, which more of them would slow down
        max_length = lanes;
    while (2 * length <= max_length)
        length *= 2;
    for (; length > launch->local[along]; length /= 2) {
        // Filling a vector is worth more than a fine balance between the slots.
        uint64_t each = length > lanes ? GROUPS_PER_SLOT : MIN_GROUPS_PER_SLOT;
        if (stacks * ((row - 1) / length + 1) >= pool->size * each) {
            launch->local[along] = length;
            return;
        }
    }
}

void lengthen_groups(const struct brood_pool *pool, struct launch *launch) {
    const struct brood_kernel *kernel = launch->kernel;
    if (!(kernel->flags & BROOD_KERNEL_IGNORES_GROUPS))
        return;
    if (kernel->run == brood_run_item_by_item) { // its successor keeps the groups, and may have lanes along either dimension
        lengthen_along(pool, launch, 0, BROOD_SUB_GROUP_SIZE);
        if (launch->global[1] > 1)
            lengthen_along(pool, launch, 1, BROOD_SUB_GROUP_SIZE);
    } else {
        lengthen_along(pool, launch, row_dimension(kernel), kernel->lanes);
    }
}
