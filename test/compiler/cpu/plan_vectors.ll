; RUN: spoke-lower -pass=plan_vectors -arch=x86-64-v3 %s | FileCheck %s --check-prefix=RANGE
; RUN: spoke-lower -pass=plan_vectors -width-one %s | FileCheck %s --check-prefix=ONE
; RUN: spoke-lower -pass=plan_vectors -kind=nd_range -dimensions=2 -local-size=8,8 %s | FileCheck %s --check-prefix=ROWS
; RUN: sed 's/;sub-groups//' %s | spoke-lower -pass=plan_vectors -kind=nd_range -dimensions=2 -local-size=8,5 -sub-group-size=32 | FileCheck %s --check-prefix=SUB

; RANGE: { "spoke-partial-vectors" "spoke-width"="8" }
; ONE: { "spoke-width"="1" }
; ROWS: { "spoke-vectors-per-row"="1" "spoke-width"="8" }
; SUB: { "spoke-partial-vectors" "spoke-width"="32" }
define void @kernel(ptr %closure) {
  ;sub-groups call i32 @__spoke_sub_group_id()
  ret void
}

declare i32 @__spoke_sub_group_id()
