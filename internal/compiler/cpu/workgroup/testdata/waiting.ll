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

; Nor does it here, where the limit is loaded again only because the buffers might overlap, and they do not.
define void @counts_to_loaded_limit(ptr "brood-offset"="0" %counter, ptr "brood-offset"="8" %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %ticket = atomicrmw add ptr %counter, i32 1 monotonic
  %address = getelementptr i32, ptr %counter, i32 %ticket
  store i32 %i, ptr %address
  %next = add i32 %i, 1
  %n = load i32, ptr %limit
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; It gives itself one more turn for as long as the flag is 1.
define void @moves_its_limit(ptr "brood-offset"="0" %flag, ptr "brood-offset"="8" %limit, i32 "brood-offset"="16" %at) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %busy = load atomic i32, ptr %flag acquire, align 4
  %next = add i32 %i, 1
  %further = add i32 %next, %busy
  %address = getelementptr i32, ptr %limit, i32 %at
  store i32 %further, ptr %address
  %n = load i32, ptr %limit
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; It works until another lowers the limit.
define void @polls_its_limit(ptr "brood-offset"="0" %limit) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  fence seq_cst
  %next = add i64 %i, 1
  %n = load i64, ptr %limit
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

@total = internal global i32 undef, section "brood.local"

declare void @__brood_barrier() convergent

; All that it can wait for happens at its barrier.
define void @counts_with_its_group() {
entry:
  br label %loop
loop:
  %before = atomicrmw add ptr @total, i32 1 monotonic
  call void @__brood_barrier()
  %more = icmp slt i32 %before, 100
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @spins_as_a_group(ptr "brood-offset"="0" %flag) {
entry:
  br label %loop
loop:
  %seen = load atomic i32, ptr %flag acquire, align 4
  call void @__brood_barrier()
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %loop, label %end
end:
  ret void
}
