; Rows of three, and their mask, are made in one block and stored in others.
define void @f(<4 x float> %x, <4 x float> %y, <4 x i1> %lanes, i1 %which, ptr %to) {
entry:
  %rows = shufflevector <4 x float> %x, <4 x float> %y, <6 x i32> <i32 0, i32 2, i32 4, i32 1, i32 3, i32 5>
  %even = shufflevector <4 x float> %x, <4 x float> %y, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  br i1 %which, label %left, label %right
left:
  %one = shufflevector <4 x i1> %lanes, <4 x i1> poison, <6 x i32> <i32 0, i32 0, i32 0, i32 1, i32 1, i32 1>
  %first = shufflevector <4 x i1> %lanes, <4 x i1> poison, <6 x i32> zeroinitializer
  store <8 x float> %even, ptr %to
  br label %end
right:
  %other = shufflevector <4 x i1> %lanes, <4 x i1> poison, <6 x i32> <i32 0, i32 0, i32 0, i32 1, i32 1, i32 1>
  br label %end
end:
  %same = phi <6 x i1> [ %one, %left ], [ %other, %right ]
  %differing = phi <6 x i1> [ %first, %left ], [ %other, %right ]
  call void @llvm.masked.store.v6f32.p0(<6 x float> %rows, ptr %to, <6 x i1> %same)
  call void @llvm.masked.store.v6f32.p0(<6 x float> %rows, ptr %to, <6 x i1> %differing)
  ret void
}
