; RUN: spoke-lower -pass=choose_traversal -kind=nd_range -dimensions=2 -local-size=16,16 %s | FileCheck %s --check-prefix=ROWS
; RUN: sed 's/mul i64 %y, %n/mul i64 %x, %n/; s/%row, %x/%row, %y/' %s | spoke-lower -pass=choose_traversal -dimensions=2 -kind=nd_range -local-size=16,16 | FileCheck %s --check-prefix=COLUMNS
; RUN: sed 's/^;barrier//' %s | spoke-lower -pass=choose_traversal -kind=nd_range -dimensions=2 -local-size=16,16 | FileCheck %s --check-prefix=KEPT

; ROWS-NOT: call {{.*}}local_id
; ROWS: call i64 @__spoke_global_id(i32 0)
; ROWS: "spoke-dissolves-groups" }
; COLUMNS: %y = call i64 @__spoke_global_id(i32 0)
; COLUMNS: "spoke-lane-axis"="1"
; KEPT: call {{.*}}local_id
; KEPT-NOT: spoke-dissolves-groups
define void @kernel(ptr %data, i64 %n) {
  %y = call i64 @__spoke_global_id(i32 1)
  %group = call i64 @__spoke_group_id(i32 0)
  %local = call i64 @__spoke_local_id(i32 0)
  %first = shl i64 %group, 4
  %x = add i64 %first, %local
  %row = mul i64 %y, %n
  %index = add i64 %row, %x
  %place = getelementptr float, ptr %data, i64 %index
  store float 1.0, ptr %place
;barrier call void @__spoke_barrier(i32 2)
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_group_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_local_id(i32) memory(none) nounwind willreturn
declare void @__spoke_barrier(i32)
