target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

@k.shared = internal addrspace(3) global i32 undef
@table = addrspace(2) constant i32 1

define spir_kernel void @k(i8 %c, <3 x float> %v, ptr byval({ i16, i16 }) align 2 %pair, ptr addrspace(3) %buffer) {
  ret void
}

define spir_kernel void @other() {
  ret void
}

define internal void @k.block(ptr addrspace(3) %buffer, ptr align 32 %captures) "brood-block"="40" {
  ret void
}

define internal void @k.block2(ptr addrspace(3) %buffer) "brood-block"="0" {
  ret void
}
