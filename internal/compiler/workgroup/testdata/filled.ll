declare i64 @__brood_global_id(i32) speculatable memory(none) nounwind willreturn

define void @long_vectors(ptr %data) {
  %id = call i64 @__brood_global_id(i32 0)
  %at = getelementptr <8 x float>, ptr %data, i64 %id
  %value = load <8 x float>, ptr %at
  %square = fmul <8 x float> %value, %value
  store <8 x float> %square, ptr %at
  ret void
}

define void @short_vectors(ptr %data) {
  %id = call i64 @__brood_global_id(i32 0)
  %at = getelementptr <4 x double>, ptr %data, i64 %id
  %value = load <4 x double>, ptr %at
  %square = fmul <4 x double> %value, %value
  store <4 x double> %square, ptr %at
  ret void
}
