; RUN: spoke-lower -pass=lower_group_collectives -kind=nd_range -local-size=64 %s | FileCheck %s
; RUN: spoke-lower -pass=lower_group_collectives -kind=nd_range -local-size=16 %s | FileCheck %s --check-prefix=ONE --implicit-check-not=barrier

; CHECK: fadd float
; CHECK: call void @__spoke_barrier(i32 2)
; CHECK: call float @__spoke_reduce_f32(i32 1,
; CHECK: [[SUM:%.*]] = load float
; CHECK-NEXT: ret float [[SUM]]
; ONE: call float @__spoke_reduce_f32(i32 1, float %value, i32 0)
define float @kernel(float %value) "spoke-width"="16" {
  %sum = call float @__spoke_reduce_f32(i32 2, float %value, i32 0)
  ret float %sum
}

declare float @__spoke_reduce_f32(i32, float, i32)
