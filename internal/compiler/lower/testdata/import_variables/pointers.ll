@counter = dso_local addrspace(1) global i32 3, align 4
@f.cursor = internal addrspace(1) global ptr addrspace(2) @pointed_to, align 8
@pointed_to = addrspace(2) constant i32 5, align 4
@pointing = addrspace(2) constant ptr addrspace(1) @counter, align 8
@plain = addrspace(2) constant i32 7, align 4
