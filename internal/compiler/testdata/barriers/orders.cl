// Each kernel needs one kind of order. Neighbouring items use neighbouring objects, which x86 would move as one vector.
#define ID get_global_id(0)
#define KERNEL(name, body) kernel void name(global atomic_int *a, global int *x) { body; }

KERNEL(load_relaxed, x[ID] = atomic_load_explicit(a + ID, memory_order_relaxed))
KERNEL(load_acquire, x[ID] = atomic_load_explicit(a + ID, memory_order_acquire))
KERNEL(load_in_order, x[ID] = atomic_load(a + ID))
KERNEL(store_release, atomic_store_explicit(a + ID, x[ID], memory_order_release))
KERNEL(store_in_order, atomic_store(a + ID, x[ID]))
KERNEL(add_relaxed, x[ID] = atomic_fetch_add_explicit(a + ID, 1, memory_order_relaxed))
KERNEL(add_combined, x[ID] = atomic_fetch_add_explicit(a, x[ID], memory_order_acq_rel))
KERNEL(exchange_acquire, x[ID] = atomic_exchange_explicit(a + ID, 1, memory_order_acquire))
KERNEL(compare_in_order, atomic_compare_exchange_strong(a + ID, x + ID, 1))
KERNEL(old_lock, x[0] = atomic_cmpxchg(x + ID + 1, 0, 1))
KERNEL(fence_acquire, x[ID]++; atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device))
KERNEL(old_fence, x[ID]++; mem_fence(CLK_GLOBAL_MEM_FENCE))
KERNEL(barrier_of_group, x[ID]++; barrier(CLK_GLOBAL_MEM_FENCE); x[ID ^ 1]++)
KERNEL(barrier_of_device, x[ID]++; work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device); x[ID ^ 1]++)

kernel void packet(read_only pipe int in, global int *x) { read_pipe(in, x + ID); }
