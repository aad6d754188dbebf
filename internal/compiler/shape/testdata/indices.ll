define void @f(i32 %id, i32 %n, ptr %p) {
entry:
  %signed = add nsw i32 %id, %n
  %signed.wide = sext i32 %signed to i64
  %signed.address = getelementptr float, ptr %p, i64 %signed.wide
  %unsigned = add i32 %id, %n
  %unsigned.wide = zext i32 %unsigned to i64
  %field = getelementptr { i32, double }, ptr %p, i64 %unsigned.wide, i32 1
  %backwards = sub nsw i32 %n, %id
  %cancelled = add i32 %backwards, %id
  %tripled = mul nsw i32 %id, 3
  %scaled = mul nsw i32 %id, %n
  %column = urem i32 %id, %n
  %row = udiv i32 %id, %n
  %parity = and i32 %id, 1
  %ring = and i32 %id, 255
  %clamped = call i32 @llvm.smin.i32(i32 %id, i32 %n)
  %too.wide.for.a.byte = trunc i32 %tripled to i8
  %real = sitofp i32 %id to float
  %shift = sitofp i32 %n to float
  %moved = call float @llvm.fmuladd.f32(float %real, float 2.0, float %shift)
  %is.positive = fcmp ogt float %moved, 0.0
  %bounded = select i1 %is.positive, float %moved, float 0.0
  %through.reals = fptosi float %bounded to i32
  %halved = fmul float %real, 0.5
  %by.a.fraction = fptosi float %halved to i32
  %stretched = fmul float %real, %shift
  %by.an.unknown = fptosi float %stretched to i32
  %either = select i1 %is.positive, float 1.0, float %shift
  %chosen.by.lane = fptosi float %either to i32
  %same = load i32, ptr %p
  %own = load i32, ptr %signed.address
  ret void
}
