define void @spins(ptr "brood-offset"="0" %flag) {
entry:
  br label %loop
loop:
  %seen = load atomic i32, ptr %flag acquire, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %loop, label %end
end:
  ret void
}

; What the loop observes does not decide when it ends.
define void @counts(ptr "brood-offset"="0" %counter, i32 "brood-offset"="8" %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %ticket = atomicrmw add ptr %counter, i32 1 monotonic
  %address = getelementptr i32, ptr %counter, i32 %ticket
  store i32 %i, ptr %address
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
