// ---- One group performs the host's operations, each item on its own behalf.

#define HANDLES 4

enum operation {
    WRITE, READ, COUNT,
    RESERVE_WRITE, COMMIT_WRITE, RESERVE_READ, COMMIT_READ,
    GROUP_RESERVE_WRITE, GROUP_COMMIT_WRITE, GROUP_RESERVE_READ, GROUP_COMMIT_READ,
};

// An odd size, so that no packet is aligned.
typedef struct {
    uchar low, middle, high;
} Packet;

Packet pack(int value) { return (Packet){value, value >> 8, value >> 16}; }

int unpack(Packet packet) { return packet.low | packet.middle << 8 | packet.high << 16; }

// Both try one index too many, and return the hash of the packets that were within the reservation.
uint fill(write_only pipe Packet p, reserve_id_t reservation, int value)
{
    uint hash = 0;
    for (uint i = 0; i < 1000; i++) {
        Packet packet = pack(value + i);
        if (write_pipe(p, reservation, i, &packet) != 0)
            break;
        hash = hash * 31 + value + i;
    }
    return hash;
}

uint drain(read_only pipe Packet p, reserve_id_t reservation)
{
    uint hash = 0;
    Packet packet;
    for (uint i = 0; i < 1000 && read_pipe(p, reservation, i, &packet) == 0; i++)
        hash = hash * 31 + unpack(packet);
    return hash;
}

int perform_alone(int operation, int operand, reserve_id_t *held, read_only pipe Packet in, write_only pipe Packet out)
{
    Packet packet = pack(operand);
    uint hash;
    switch (operation) {
    case WRITE:
        return write_pipe(out, &packet) == 0;
    case READ:
        return read_pipe(in, &packet) == 0 ? unpack(packet) : -1;
    case COUNT:
        return get_pipe_num_packets(in) + 1000 * get_pipe_max_packets(out);
    case RESERVE_WRITE:
        return is_valid_reserve_id(*held = reserve_write_pipe(out, operand));
    case RESERVE_READ:
        return is_valid_reserve_id(*held = reserve_read_pipe(in, operand));
    case COMMIT_WRITE:
        hash = fill(out, *held, operand);
        commit_write_pipe(out, *held);
        return hash;
    default:
        hash = drain(in, *held);
        commit_read_pipe(in, *held);
        return hash;
    }
}

// Each step has an operation, a handle, and then one word for each item: its operand, which
// becomes its result. An item whose operand is negative sits the step out. The others go in
// batches of consecutive items, with a barrier after each batch.
kernel void perform(global int *steps, int count, int together, read_only pipe Packet in, write_only pipe Packet out)
{
    reserve_id_t held[HANDLES];
    for (int i = 0; i < count; i++, steps += 2 + get_local_size(0)) {
        global int *word = &steps[2 + get_local_id(0)];
        int operation = steps[0], handle = steps[1], operand = *word;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (operation == GROUP_RESERVE_WRITE) {
            *word = is_valid_reserve_id(held[handle] = work_group_reserve_write_pipe(out, operand));
        } else if (operation == GROUP_RESERVE_READ) {
            *word = is_valid_reserve_id(held[handle] = work_group_reserve_read_pipe(in, operand));
        } else if (operation == GROUP_COMMIT_WRITE) {
            *word = fill(out, held[handle], operand);
            work_group_commit_write_pipe(out, held[handle]);
        } else if (operation == GROUP_COMMIT_READ) {
            *word = drain(in, held[handle]);
            work_group_commit_read_pipe(in, held[handle]);
        } else {
            for (int batch = 0; batch * together < get_local_size(0); batch++) {
                if (operand >= 0 && get_local_id(0) / together == batch)
                    *word = perform_alone(operation, operand, &held[handle], in, out);
                barrier(CLK_GLOBAL_MEM_FENCE);
            }
        }
    }
}
