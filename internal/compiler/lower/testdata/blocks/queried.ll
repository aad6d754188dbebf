; get_kernel_work_group_size(^{}): without captures, the literal is a global.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

@__block_literal_global = internal addrspace(1) constant { i32, i32, ptr addrspace(4) } { i32 16, i32 8, ptr addrspace(4) addrspacecast (ptr @__f_block_invoke to ptr addrspace(4)) }

define i32 @f() {
  %size = call i32 @__get_kernel_work_group_size_impl(ptr addrspace(4) addrspacecast (ptr @__f_block_invoke_kernel to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr addrspace(1) @__block_literal_global to ptr addrspace(4)))
  ret i32 %size
}

define internal spir_func void @__f_block_invoke(ptr addrspace(4) %literal) {
  ret void
}

define spir_kernel void @__f_block_invoke_kernel(ptr addrspace(4) %literal) {
  call spir_func void @__f_block_invoke(ptr addrspace(4) %literal)
  ret void
}

declare i32 @__get_kernel_work_group_size_impl(ptr addrspace(4), ptr addrspace(4))
