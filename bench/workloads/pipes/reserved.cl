typedef struct {
    int id;
    float mass, vx, vy;
} Particle;

kernel void emit(global const float2 *speeds, write_only pipe Particle out)
{
    int id = get_global_id(0);
    Particle particle = {id, 2, speeds[id].x, speeds[id].y};
    reserve_id_t slots = work_group_reserve_write_pipe(out, get_local_size(0));
    if (is_valid_reserve_id(slots)) {
        write_pipe(out, slots, get_local_id(0), &particle);
        work_group_commit_write_pipe(out, slots);
    }
}

kernel void absorb(read_only pipe Particle in, global float *energies)
{
    reserve_id_t slots = work_group_reserve_read_pipe(in, get_local_size(0));
    if (is_valid_reserve_id(slots)) {
        Particle particle;
        read_pipe(in, slots, get_local_id(0), &particle);
        work_group_commit_read_pipe(in, slots);
        energies[particle.id] = particle.mass / 2 * (particle.vx * particle.vx + particle.vy * particle.vy);
    }
}
