; RUN: spoke-lower -arch spirv -kind nd_range -dimensions 2 -local-size 32,4 %s | FileCheck %s 
; RUN: spoke-lower -arch spirv -kind nd_range -dimensions 2 -local-size 6,4 %s | FileCheck %s --check-prefix FLAT
; RUN: spoke-lower -arch spirv -kind nd_range -dimensions 2 -local-size 6,4 -sub-group-size 1 %s | FileCheck %s --check-prefix NONE

; LocalInvocationId is 27, and SubgroupId 40.
; CHECK: @spirv.variable.27.i64(i32 1)
; CHECK: @spirv.variable.40.i32()
; CHECK: "spirv-group-size"="32,4,1" "spirv-sub-group-size"="16"
; FLAT: @spirv.variable.27.i64(i32 0)
; FLAT: udiv i32 {{.*}}, 6
; FLAT: "spirv-group-size"="24,1,1"
; NONE-NOT: spirv.variable.40
; NONE: "spirv-group-size"="6,4,1" }
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  %row = call i64 @__spoke_local_id(i32 1)
  %sub_group = call i32 @__spoke_sub_group_id()
  %element = getelementptr i32, ptr %out, i64 %row
  store i32 %sub_group, ptr %element
  ret void
}
declare i64 @__spoke_local_id(i32)
declare i32 @__spoke_sub_group_id()
