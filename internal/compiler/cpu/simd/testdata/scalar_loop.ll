; A sum over scattered memory, of a length that differs by lane, becomes one call for each lane. Each
; lane's operands are read during the turn of the one before.
define void @f(i32 %id, ptr %links, ptr %out) {
entry:
  %address = getelementptr i32, ptr %out, i32 %id
  %start = load i32, ptr %address
  br label %loop
loop:
  %at = phi i32 [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %first.address = getelementptr i32, ptr %links, i32 %at
  %first = load i32, ptr %first.address
  %second.address = getelementptr i32, ptr %links, i32 %first
  %second = load i32, ptr %second.address
  %total = add i32 %sum, %second
  %next = add i32 %at, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %end
end:
  store i32 %total, ptr %address
  ret void
}
