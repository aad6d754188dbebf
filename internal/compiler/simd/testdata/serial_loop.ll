; A walk through memory that differs by lane becomes one call for each lane.
define void @f(i32 %id, ptr %links, ptr %out) {
entry:
  br label %loop
loop:
  %at = phi i32 [ %id, %entry ], [ %second, %loop ]
  %first.address = getelementptr i32, ptr %links, i32 %at
  %first = load i32, ptr %first.address
  %second.address = getelementptr i32, ptr %links, i32 %first
  %second = load i32, ptr %second.address
  %more = icmp sge i32 %second, 0
  br i1 %more, label %loop, label %end
end:
  %address = getelementptr i32, ptr %out, i32 %id
  store i32 %at, ptr %address
  ret void
}
