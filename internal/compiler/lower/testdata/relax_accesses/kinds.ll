define void @k(ptr %p, ptr %q) {
  %vector = load <8 x float>, ptr %p, align 32
  store <8 x float> %vector, ptr %q, align 32
  %field = load i16, ptr %p, align 16
  %packed = load <2 x i64>, ptr %p, align 1
  %atomic = load atomic i64, ptr %p monotonic, align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 64 %p, ptr align 4 %q, i64 64, i1 false)
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 64, i1 false)
  ret void
}
