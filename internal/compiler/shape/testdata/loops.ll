; Lanes leave both loops at once at different times, so counters are uniform only inside.
define void @f(i32 %id, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %outer.latch ]
  %walk = phi i32 [ %id, %entry ], [ %walk.next, %outer.latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner.latch ]
  %hit = icmp eq i32 %j, %walk
  br i1 %hit, label %found, label %inner.latch
inner.latch:
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %n
  br i1 %more, label %inner, label %outer.latch
outer.latch:
  %i.next = add nsw i32 %i, 1
  %walk.next = sub nsw i32 %walk, %n
  br label %outer
found:
  %when = phi i32 [ %i, %inner ]
  br label %together
together:
  %k = phi i32 [ 0, %found ], [ %k.next, %together ]
  %k.next = add nsw i32 %k, 1
  %again = icmp slt i32 %k.next, %n
  br i1 %again, label %together, label %end
end:
  %count = phi i32 [ %k.next, %together ]
  ret void
}
