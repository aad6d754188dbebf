; The runtime hears 1 for the calls numbered 1 to 3, whose results are ignored, and 0 for the others.
define void @k(ptr %out, i32 %i) "brood-argument-bytes"="16" {
  %unread = alloca [4 x i32]
  %1 = call i32 @enqueue(i32 1)

  %2 = call i32 @enqueue(i32 2)
  %failed = icmp ne i32 %2, 0
  %hidden = select i1 %failed, i32 -101, i32 0

  %3 = call i32 @enqueue(i32 3)
  %element = getelementptr i32, ptr %unread, i32 %i
  store i32 %3, ptr %element

  %4 = call i32 @enqueue(i32 4)
  store i32 %4, ptr %out

  %5 = call i32 @enqueue(i32 5)
  %refused = icmp ne i32 %5, 0
  br i1 %refused, label %early, label %end
early:
  br label %end
end:
  ret void
}

define i32 @enqueue(i32 %number) {
  %ignored = call i32 @__brood_is_result_ignored()
  %code = call i32 @brood_runtime(i32 %number, i32 %ignored)
  %result = call i32 @__brood_result(i32 %ignored, i32 %code)
  ret i32 %result
}

declare i32 @__brood_is_result_ignored()
declare i32 @__brood_result(i32, i32)
declare i32 @brood_runtime(i32, i32)
