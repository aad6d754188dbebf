; A uniform branch inside a divergent one keeps its phi uniform.
define void @f(i32 %id, i32 %n) {
entry:
  %in.range = icmp slt i32 %id, %n
  br i1 %in.range, label %inside, label %end
inside:
  %large = icmp sgt i32 %n, 100
  br i1 %large, label %halve, label %chosen
halve:
  %half = lshr i32 %n, 1
  br label %chosen
chosen:
  %size = phi i32 [ %n, %inside ], [ %half, %halve ]
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %size, %chosen ]
  ret void
}
