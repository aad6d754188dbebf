; The first two majorities share a ^ b. The next two share d ^ e, and one takes the result of the second.
define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b, <8 x i32> %c, <8 x i32> %d, <8 x i32> %e) {
  %ab = and <8 x i32> %a, %b
  %a.or.b = or <8 x i32> %a, %b
  %with.c = and <8 x i32> %a.or.b, %c
  %first = or <8 x i32> %ab, %with.c
  %new = add <8 x i32> %first, %d
  %new.a = and <8 x i32> %new, %a
  %new.xor.a = xor <8 x i32> %new, %a
  %with.b = and <8 x i32> %new.xor.a, %b
  %second = xor <8 x i32> %new.a, %with.b
  %de = and <8 x i32> %d, %e
  %d.or.e = or <8 x i32> %d, %e
  %with.second = and <8 x i32> %d.or.e, %second
  %last = or <8 x i32> %de, %with.second
  %with.new = and <8 x i32> %d.or.e, %new
  %other = or <8 x i32> %de, %with.new
  %sum = add <8 x i32> %last, %other
  ret <8 x i32> %sum
}
