; enqueue_kernel(queue, 0, range, ^(local void *buffer) { *out = c; }, size);
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

%literal = type <{ i32, i32, ptr addrspace(4), i8, [7 x i8], ptr addrspace(1) }>

define i32 @f(ptr %queue, ptr %range, ptr %sizes, i8 %c, ptr addrspace(1) %out) {
  %literal = alloca %literal, align 8
  %invoke = getelementptr inbounds %literal, ptr %literal, i32 0, i32 2
  store ptr addrspace(4) addrspacecast (ptr @__f_block_invoke_2 to ptr addrspace(4)), ptr %invoke, align 8
  %c.field = getelementptr inbounds %literal, ptr %literal, i32 0, i32 3
  store i8 %c, ptr %c.field, align 8
  %out.field = getelementptr inbounds %literal, ptr %literal, i32 0, i32 5
  store ptr addrspace(1) %out, ptr %out.field, align 8
  %b = addrspacecast ptr %literal to ptr addrspace(4)
  %result = call i32 @__enqueue_kernel_varargs(ptr %queue, i32 0, ptr %range, ptr addrspace(4) addrspacecast (ptr @__f_block_invoke_2_kernel to ptr addrspace(4)), ptr addrspace(4) %b, i32 1, ptr %sizes)
  ret i32 %result
}

define internal spir_func void @__f_block_invoke_2(ptr addrspace(4) %literal, ptr addrspace(3) %buffer) {
  %c.field = getelementptr inbounds %literal, ptr addrspace(4) %literal, i32 0, i32 3
  %c = load i8, ptr addrspace(4) %c.field, align 8
  %out.field = getelementptr inbounds %literal, ptr addrspace(4) %literal, i32 0, i32 5
  %out = load ptr addrspace(1), ptr addrspace(4) %out.field, align 8
  store i8 %c, ptr addrspace(1) %out, align 1
  ret void
}

define spir_kernel void @__f_block_invoke_2_kernel(ptr addrspace(4) %literal, ptr addrspace(3) %buffer) {
  call spir_func void @__f_block_invoke_2(ptr addrspace(4) %literal, ptr addrspace(3) %buffer)
  ret void
}

declare i32 @__enqueue_kernel_varargs(ptr, i32, ptr, ptr addrspace(4), ptr addrspace(4), i32, ptr)
