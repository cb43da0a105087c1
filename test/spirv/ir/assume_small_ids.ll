; RUN: spoke-lower -arch spirv -small-indices -assembly %s | spirv-dis | FileCheck %s
; RUN: spoke-lower -arch spirv -assembly %s | spirv-dis | FileCheck %s --check-prefix NONE
; RUN: spoke-lower -arch spirv -small-indices -sub-group-size 1 -assembly %s | spirv-dis | FileCheck %s --check-prefix NONE

; CHECK: [[FITS:%.*]] = OpULessThan %bool {{.*}} %ulong_2147483648
; CHECK: OpAssumeTrueKHR [[FITS]]
; NONE-NOT: Assume
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  %id = call i64 @__spoke_global_id(i32 0)
  store i64 %id, ptr %out
  ret void
}
declare i64 @__spoke_global_id(i32)
