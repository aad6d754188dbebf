#define RELAY(T)                                                      \
    kernel void relay_##T(read_only pipe T in, write_only pipe T out) \
    {                                                                 \
        T packet;                                                     \
        if (read_pipe(in, &packet) == 0) {                            \
            packet *= 3;                                              \
            write_pipe(out, &packet);                                 \
        }                                                             \
    }

RELAY(float)
RELAY(float4)
RELAY(float16)
