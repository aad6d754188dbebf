// The const promises nothing.
kernel void add(global const uchar *bytes, int step) { ((global uchar *)bytes)[get_global_id(0)] += step; }

kernel void copy_constant(global uchar *to, constant uchar *from) { to[get_global_id(0)] = from[get_global_id(0)]; }

kernel void copy_global(global uchar *to, global uchar *from) { to[get_global_id(0)] = from[get_global_id(0)]; }
