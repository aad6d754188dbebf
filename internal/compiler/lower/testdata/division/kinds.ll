define i32 @by_constant(i32 %x) {
  %quotient = sdiv i32 %x, 3
  ret i32 %quotient
}

define i32 @signed(i32 %x, i32 %y) {
  %quotient = sdiv i32 %x, %y
  %remainder = srem i32 %quotient, -1
  ret i32 %remainder
}

define <2 x i64> @unsigned(<2 x i64> %x, <2 x i64> %y) {
  %remainder = urem <2 x i64> %x, %y
  ret <2 x i64> %remainder
}
