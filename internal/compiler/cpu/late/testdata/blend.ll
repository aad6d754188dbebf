; Only the first store could become a masked one.
define void @f(ptr %kept, ptr %other, <8 x i1> %mask, <8 x i32> %x, <8 x i32> %y) {
  %old = load <8 x i32>, ptr %kept
  %blended = select <8 x i1> %mask, <8 x i32> %x, <8 x i32> %old
  store <8 x i32> %blended, ptr %kept
  %chosen = select <8 x i1> %mask, <8 x i32> %x, <8 x i32> %y
  store <8 x i32> %chosen, ptr %other
  ret void
}
