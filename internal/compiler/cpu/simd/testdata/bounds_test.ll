; One masked load and store, one scalar load, and a skip when no lane is in range.
define void @f(i32 %id, i32 %n, ptr %data, ptr %scale) {
entry:
  %in.range = icmp slt i32 %id, %n
  br i1 %in.range, label %body, label %end
body:
  %index = sext i32 %id to i64
  %address = getelementptr float, ptr %data, i64 %index
  %x = load float, ptr %address
  %a = load float, ptr %scale
  %y = fmul float %x, %a
  store float %y, ptr %address
  br label %end
end:
  ret void
}
