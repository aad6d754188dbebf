; The unused parameter and the function for the gang stay. No trace of noalias or of the lifetime of %array does.
define void @k(ptr noalias %p, i32 %i, i32 %unused) "brood-argument-bytes"="16" {
  call void @helper(ptr noalias %p, i32 %i) noinline
  ret void
}

define void @helper(ptr noalias %p, i32 %i) noinline optnone {
  %array = alloca [4 x i32]
  %element = getelementptr i32, ptr %array, i32 %i
  store i32 1, ptr %p
  call void @__brood_barrier()
  call void @__brood_gang_once_publish(ptr %element)
  ret void
}

define weak_odr void @__brood_gang_once_publish(ptr %p) alwaysinline {
  call void @brood_runtime(ptr %p)
  ret void
}

declare void @__brood_barrier() convergent
declare void @brood_runtime(ptr)
