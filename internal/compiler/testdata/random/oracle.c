// Runs kernels that were compiled as plain C. Work-items are coroutines that take turns between barriers.
//
// The standard input has the 4,096 words that kernels read, and then ranges: global size, local size and offset,
// three 64-bit words each. The standard output gets what each kernel wrote over each range.
#undef _FORTIFY_SOURCE // which refuses a longjmp to another stack
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "oracle.h"

enum { MAX_GROUP_ITEMS = 128, MAX_RANGES = 64, STACK_BYTES = 256 << 10 };

extern kernel_function *const kernels[]; // which ends in a null

static struct range {
    ulong global_size[3], local_size[3], offset[3];
} *range;

static struct item {
    jmp_buf place;
    ulong id[3];
    uint offered;
    int has_returned;
} items[MAX_GROUP_ITEMS], *item;

static jmp_buf scheduler;
static ulong group[3], group_size[3];
static int item_count;
static kernel_function *running;
static uint input[4096], *output;

ulong get_local_id(int d) { return item->id[d]; }
ulong get_group_id(int d) { return group[d]; }
ulong get_local_size(int d) { return group_size[d]; }
ulong get_global_id(int d) { return range->offset[d] + group[d] * range->local_size[d] + item->id[d]; }
ulong get_local_linear_id(void) { return item - items; }

ulong get_global_linear_id(void)
{
    ulong id = 0;
    for (int d = 2; d >= 0; d--)
        id = id * range->global_size[d] + get_global_id(d) - range->offset[d];
    return id;
}

void wait_for_group(void)
{
    if (!_setjmp(item->place))
        _longjmp(scheduler, 1);
}

uint collective(uint value, enum operation operation, enum extent extent, int run)
{
    item->offered = value;
    wait_for_group();
    int own = item - items, first = own / run * run, end = extent == WHOLE ? first + run : own + 1;
    uint result = items[first].offered;
    for (int i = first + 1; i < end && i < item_count; i++) {
        uint next = items[i].offered;
        if (operation == ADD)
            result += next;
        else if ((operation == MAX && next > result) || (operation == MIN && next < result))
            result = next;
    }
    wait_for_group();
    return result;
}

uint min(uint x, uint y) { return y < x ? y : x; }
int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }
uint rotate(uint x, uint count) { return (ulong)x * 0x100000001 << count % 32 >> 32; }
uint mul_hi(uint x, uint y) { return (ulong)x * y >> 32; }
uint as_uint(float x) { return LOAD(uint, &x); }
uint convert_uint_sat(float x) { return x >= 0x1p32f ? -1u : x > 0 ? (uint)x : 0; }
uint SHUFFLE_BYTES(uint x) { return x >> 24 | (x >> 16 & 255) << 8 | x << 16; }
void atomic_add(uint *p, uint x) { *p += x; }
void atomic_xor(uint *p, uint x) { *p ^= x; }
void atomic_max(uint *p, uint x) { *p = x > *p ? x : *p; }

static void serve(void)
{
    for (;;) {
        item->has_returned = 1;
        wait_for_group();
        running(input, output);
    }
}

static void start_items(void)
{
    for (item = items; item < items + MAX_GROUP_ITEMS; item++) {
        ucontext_t context;
        getcontext(&context);
        context.uc_stack = (stack_t){.ss_sp = malloc(STACK_BYTES), .ss_size = STACK_BYTES};
        makecontext(&context, serve, 0);
        if (!_setjmp(scheduler))
            setcontext(&context);
    }
}

static void resume_item(void)
{
    if (!_setjmp(scheduler))
        _longjmp(item->place, 1);
}

// An item that has returned takes no part in later barriers.
static void run_group(void)
{
    item_count = group_size[0] * group_size[1] * group_size[2];
    for (int i = 0; i < item_count; i++) {
        items[i].id[0] = i % group_size[0];
        items[i].id[1] = i / group_size[0] % group_size[1];
        items[i].id[2] = i / group_size[0] / group_size[1];
        items[i].has_returned = 0;
    }
    for (int remaining = item_count; remaining > 0;)
        for (item = items; item < items + item_count; item++)
            if (!item->has_returned) {
                resume_item();
                remaining -= item->has_returned;
            }
}

static void run_groups(int d)
{
    if (d < 0) {
        run_group();
        return;
    }
    for (group[d] = 0; group[d] * range->local_size[d] < range->global_size[d]; group[d]++) {
        group_size[d] = min(range->local_size[d], range->global_size[d] - group[d] * range->local_size[d]);
        run_groups(d - 1);
    }
}

int main(void)
{
    static struct range ranges[MAX_RANGES];
    if (fread(input, sizeof input, 1, stdin) != 1)
        return 1;
    size_t range_count = fread(ranges, sizeof *ranges, MAX_RANGES, stdin);
    start_items();
    for (int k = 0; (running = kernels[k]); k++)
        for (range = ranges; range < ranges + range_count; range++) {
            size_t words = 64 + 8 * range->global_size[0] * range->global_size[1] * range->global_size[2];
            output = calloc(words, sizeof *output);
            run_groups(2);
            fwrite(output, sizeof *output, words, stdout);
            free(output);
        }
    return 0;
}
