; An unsigned sum may wrap, so one test chooses between a vector load and a gather.
define void @f(i32 %id, i32 %offset, ptr %in, ptr %total) {
  %sum = add i32 %id, %offset
  %index = zext i32 %sum to i64
  %address = getelementptr i32, ptr %in, i64 %index
  %x = load i32, ptr %address
  %old = atomicrmw add ptr %total, i32 %x monotonic
  ret void
}
