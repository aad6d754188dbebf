@tile = internal global [100 x i32] undef, section "brood.local"

declare i64 @__brood_local_id(i32) speculatable memory(none) nounwind willreturn
declare void @__brood_barrier() convergent

; The address is computed again and the counter is kept once, so items save nothing.
define void @nothing_for_each_item(i32 "brood-offset"="0" %rounds) {
entry:
  %id = call i64 @__brood_local_id(i32 0)
  %address = getelementptr i32, ptr @tile, i64 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %address
  call void @__brood_barrier()
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %rounds
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @one_word_for_each_item(ptr "brood-offset"="0" %data) {
  %id = call i64 @__brood_local_id(i32 0)
  %address = getelementptr i32, ptr %data, i64 %id
  %x = load i32, ptr %address
  call void @__brood_barrier()
  store i32 %x, ptr %address
  ret void
}
