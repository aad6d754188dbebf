; Five operations on three vectors become one for each register. Two on four vectors stay.
define <32 x i32> @f(<32 x i32> %a, <32 x i32> %b, <32 x i32> %c, <32 x i32> %d, <32 x i32> %e) {
  %ab = and <32 x i32> %a, %b
  %ac = and <32 x i32> %a, %c
  %bc = and <32 x i32> %b, %c
  %some = xor <32 x i32> %ab, %ac
  %majority = xor <32 x i32> %some, %bc
  %mixed = xor <32 x i32> %majority, %d
  %result = or <32 x i32> %mixed, %e
  ret <32 x i32> %result
}
