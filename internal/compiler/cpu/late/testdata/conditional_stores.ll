; Data decides the first store. A counter decides the second, and the third is volatile, so those keep their branches.
define void @f(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %count = phi i64 [ 0, %entry ], [ %counted, %latch ]
  %from = getelementptr i32, ptr %in, i64 %i
  %value = load i32, ptr %from
  %negative = icmp slt i32 %value, 0
  br i1 %negative, label %filtered, label %keep

keep:
  %to = getelementptr i32, ptr %out, i64 %count
  store i32 %value, ptr %to
  %more = add i64 %count, 1
  br label %filtered

filtered:
  %counted = phi i64 [ %count, %loop ], [ %more, %keep ]
  %first = icmp eq i64 %i, 0
  br i1 %first, label %begin, label %begun

begin:
  store i32 0, ptr %in
  br label %begun

begun:
  br i1 %negative, label %signal, label %latch

signal:
  store volatile i32 1, ptr %in
  br label %latch

latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop

end:
  ret void
}
