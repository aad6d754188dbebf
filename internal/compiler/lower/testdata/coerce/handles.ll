define ptr @f(ptr %pipe, ptr %reservation) {
  %next = call ptr @library(ptr %pipe, ptr %reservation, i32 1)
  ret ptr %next
}

declare i64 @library(ptr addrspace(1), i64, i32)
