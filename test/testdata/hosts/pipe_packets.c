// Packets of any size arrive whole, by every kind of call, and wherever they lie in the ring.
#include "host.h"

#define ITEMS 40
#define ROUNDS 3

static const char *source = SOURCE(
    typedef struct { uchar bytes[SIZE]; } Packet;
    kernel void produce(write_only pipe Packet to) {
        Packet packet;
        for (int i = 0; i < SIZE; i++)
            packet.bytes[i] = get_global_id(0) + i * 7 + i / 256;
        if (get_group_id(0) == 0) {
            write_pipe(to, &packet);
        } else {
            reserve_id_t reservation = sub_group_reserve_write_pipe(to, get_sub_group_size());
            write_pipe(to, reservation, get_sub_group_local_id(), &packet);
            sub_group_commit_write_pipe(to, reservation);
        }
    }
    kernel void consume(read_only pipe Packet from, global int *whole) {
        Packet packet;
        if (get_group_id(0) == 0) {
            read_pipe(from, &packet);
        } else {
            reserve_id_t reservation = sub_group_reserve_read_pipe(from, get_sub_group_size());
            read_pipe(from, reservation, get_sub_group_local_id(), &packet);
            sub_group_commit_read_pipe(from, reservation);
        }
        int right = 0;
        for (int i = 0; i < SIZE; i++)
            right += packet.bytes[i] == (uchar)(packet.bytes[0] + i * 7 + i / 256);
        atomic_add(&whole[packet.bytes[0]], right == SIZE);
    });

static void check_size(struct host h, int size) {
    char options[64];
    snprintf(options, sizeof options, "-cl-std=CL2.0 -DSIZE=%d", size);
    cl_program program = build(h, source, options);
    cl_kernel produce = MAKE(clCreateKernel, program, "produce"), consume = MAKE(clCreateKernel, program, "consume");
    cl_mem pipe = MAKE(clCreatePipe, h.context, 0, size, ITEMS + 7, NULL), whole = zeroed_ints(h, 256);
    SET(produce, 0, pipe);
    SET(consume, 0, pipe);
    SET(consume, 1, whole);
    for (int round = 0; round < ROUNDS; round++) {
        OK(clEnqueueNDRangeKernel(h.queue, produce, 1, NULL, SIZES(ITEMS), SIZES(ITEMS / 2), NO_EVENTS));
        OK(clEnqueueNDRangeKernel(h.queue, consume, 1, NULL, SIZES(ITEMS), SIZES(ITEMS / 2), NO_EVENTS));
    }
    for (int item = 0; item < ITEMS; item++)
        if (read_int(h, whole, item) != ROUNDS) FAIL("packet %d of %d bytes is damaged, lost or doubled", item, size);
}

int main(void) {
    struct host h = open_host();
    const int sizes[] = {1, 7, 24, 1023, 1024};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) check_size(h, sizes[i]);
}
