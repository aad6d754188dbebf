define void @f(i64 %lane, ptr %flags) {
entry:
  %address = getelementptr i32, ptr %flags, i64 %lane
  %flag = load atomic i32, ptr %address acquire, align 4
  %next = add i32 %flag, 1
  store atomic i32 %next, ptr %address release, align 4
  ret void
}
