target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

define void @f(ptr addrspace(2) %format, i32 %n, <3 x i8> %narrow, double %d) {
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i32 %n, <3 x i8> %narrow, double %d)
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format)
  ret void
}

declare spir_func i32 @printf(ptr addrspace(2), ...)
