declare i64 @__brood_global_id(i32) speculatable memory(none) nounwind willreturn
declare void @__brood_gang_once_use(i64) convergent

define void @differs() {
  %id = call i64 @__brood_global_id(i32 0)
  call void @__brood_gang_once_use(i64 %id)
  ret void
}
