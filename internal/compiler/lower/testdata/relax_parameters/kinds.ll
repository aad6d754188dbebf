define void @body(ptr align 32 %buffer, ptr byval([32 x i8]) align 32 %value) {
  ret void
}

define void @k(ptr align 32 %buffer, ptr byval([32 x i8]) align 32 %value) {
  call void @body(ptr align 32 %buffer, ptr byval([32 x i8]) align 32 %value)
  ret void
}

define void @k.block(ptr align 32 %captures) "brood-block"="32" {
  ret void
}
