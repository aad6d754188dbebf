define i32 @f(ptr %queue, ptr addrspace(4) %events) {
  %result = call spir_func i32 @_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_(ptr %queue, i32 1, ptr addrspace(4) %events, ptr addrspace(4) null)
  ret i32 %result
}

declare spir_func i32 @_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_(ptr, i32, ptr addrspace(4), ptr addrspace(4))
