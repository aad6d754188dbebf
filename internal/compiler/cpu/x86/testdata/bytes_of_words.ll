; The test for equality moves to words. The ordered one stays.
define <8 x i1> @f(<8 x i32> %words, <8 x i8> %wanted) {
  %shifted = lshr <8 x i32> %words, splat (i32 8)
  %bytes = trunc <8 x i32> %shifted to <8 x i8>
  %equal = icmp eq <8 x i8> %bytes, %wanted
  %negative = icmp slt <8 x i8> %bytes, zeroinitializer
  %either = or <8 x i1> %equal, %negative
  ret <8 x i1> %either
}
