; The constant and the loaded word are added while the last iteration's result is still on its way.
define void @f(ptr %words, i1 %again) {
entry:
  br label %loop
loop:
  %state = phi <4 x i32> [ zeroinitializer, %entry ], [ %sum, %loop ]
  %word = load <4 x i32>, ptr %words
  %late = mul <4 x i32> %state, %state
  %partial = add <4 x i32> %late, %word
  %sum = add <4 x i32> %partial, splat (i32 7)
  br i1 %again, label %loop, label %end
end:
  ret void
}
