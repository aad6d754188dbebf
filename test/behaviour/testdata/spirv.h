// Khronos's translator of LLVM 15 crashes on a constant null queue.
#undef CLK_NULL_QUEUE
#define CLK_NULL_QUEUE ({ volatile size_t zero = 0; __builtin_astype(zero, queue_t); })
