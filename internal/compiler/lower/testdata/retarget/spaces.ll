target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

%holder = type { ptr addrspace(1), [2 x ptr addrspace(4)] }

@variable = addrspace(1) global i32 0
@table = addrspace(2) constant ptr addrspace(4) addrspacecast (ptr addrspace(1) @variable to ptr addrspace(4))
@unreached = addrspace(2) constant i32 0

define spir_kernel void @k(ptr byval(%holder) %holder, ptr addrspace(3) %buffer) {
  %generic = addrspacecast ptr addrspace(3) %buffer to ptr addrspace(4)
  call void @llvm.memcpy.p3.p2.i64(ptr addrspace(3) %buffer, ptr addrspace(2) @table, i64 8, i1 false)
  call void @llvm.memcpy.p4.p0.i64(ptr addrspace(4) %generic, ptr %holder, i64 8, i1 false)
  call spir_func void @helper(ptr byval(%holder) %holder, ptr addrspace(4) %generic)
  ret void
}

declare spir_func void @helper(ptr byval(%holder), ptr addrspace(4))
