; The counter stays scalar, and each lane keeps the value at which it left.
define void @f(i32 %id, ptr %out) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %n.next, %loop ]
  %x = phi i32 [ %id, %entry ], [ %x.next, %loop ]
  %n.next = add i32 %n, 1
  %x.next = lshr i32 %x, %n
  %more = icmp ne i32 %x.next, 0
  br i1 %more, label %loop, label %end
end:
  %index = sext i32 %id to i64
  %address = getelementptr i32, ptr %out, i64 %index
  store i32 %n, ptr %address
  ret void
}
