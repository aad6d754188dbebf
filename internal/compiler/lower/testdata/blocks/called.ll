; int (^b)(int) = ^(int i) { return x + pair.second + array[i]; }; return b(1);
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

%pair = type { i32, i32 }
%literal = type <{ i32, i32, ptr addrspace(4), i32, %pair, [3 x i32] }>

define i32 @f(i32 %x, ptr byval(%pair) align 4 %pair) {
  %array = alloca [3 x i32], align 4
  %literal = alloca %literal, align 8
  %size = getelementptr inbounds %literal, ptr %literal, i32 0, i32 0
  store i32 40, ptr %size, align 8
  %invoke = getelementptr inbounds %literal, ptr %literal, i32 0, i32 2
  store ptr addrspace(4) addrspacecast (ptr @__f_block_invoke to ptr addrspace(4)), ptr %invoke, align 8
  %x.field = getelementptr inbounds %literal, ptr %literal, i32 0, i32 3
  store i32 %x, ptr %x.field, align 8
  %pair.field = getelementptr inbounds %literal, ptr %literal, i32 0, i32 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %pair.field, ptr align 4 %pair, i64 8, i1 false)
  %array.field = getelementptr inbounds %literal, ptr %literal, i32 0, i32 5
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %array.field, ptr align 4 %array, i64 12, i1 false)
  %b = addrspacecast ptr %literal to ptr addrspace(4)
  %result = call spir_func i32 @__f_block_invoke(ptr addrspace(4) %b, i32 1)
  ret i32 %result
}

define internal spir_func i32 @__f_block_invoke(ptr addrspace(4) %literal, i32 %i) {
  %x.field = getelementptr inbounds %literal, ptr addrspace(4) %literal, i32 0, i32 3
  %x = load i32, ptr addrspace(4) %x.field, align 8
  %pair.field = getelementptr inbounds %literal, ptr addrspace(4) %literal, i32 0, i32 4
  %second.address = getelementptr inbounds %pair, ptr addrspace(4) %pair.field, i32 0, i32 1
  %second = load i32, ptr addrspace(4) %second.address, align 4
  %array.field = getelementptr inbounds %literal, ptr addrspace(4) %literal, i32 0, i32 5
  %element.address = getelementptr inbounds [3 x i32], ptr addrspace(4) %array.field, i32 0, i32 %i
  %element = load i32, ptr addrspace(4) %element.address, align 4
  %partial = add i32 %x, %second
  %sum = add i32 %partial, %element
  ret i32 %sum
}
