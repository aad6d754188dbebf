; The mask of the lanes that go on is two registers long.
define <16 x float> @f(<16 x float> %start, <16 x i1> %entering, i1 %allowed) {
entry:
  %first = insertelement <16 x i1> poison, i1 %allowed, i64 0
  %all = shufflevector <16 x i1> %first, <16 x i1> poison, <16 x i32> zeroinitializer
  br label %loop
loop:
  %mask = phi <16 x i1> [ %entering, %entry ], [ %staying, %loop ]
  %x = phi <16 x float> [ %start, %entry ], [ %next, %loop ]
  %square = fmul <16 x float> %x, %x
  %next = select <16 x i1> %mask, <16 x float> %square, <16 x float> %x
  %small = fcmp olt <16 x float> %next, splat (float 4.0)
  %wanting = and <16 x i1> %small, %all
  %staying = select <16 x i1> %mask, <16 x i1> %wanting, <16 x i1> zeroinitializer
  %bits = bitcast <16 x i1> %staying to i16
  %none = icmp eq i16 %bits, 0
  br i1 %none, label %end, label %loop
end:
  ret <16 x float> %next
}
