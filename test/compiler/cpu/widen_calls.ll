; RUN: spoke-lower -pass=widen -arch=x86-64-v3 %s | FileCheck %s

define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="16" {
  %at = getelementptr float, ptr %closure, i64 %lane
  %value = load float, ptr %at
; CHECK-COUNT-2: call <8 x float> @_ZGVdN8v_erff
  %vector_math = call float @erff(float %value)
; CHECK-COUNT-4: call <4 x double> @_ZGVdN4v_cbrt(
  %in_double = call float @cbrtf(float %vector_math)
; CHECK: call <16 x float> @llvm.sqrt.v16f32
  %intrinsic = call float @llvm.sqrt.f32(float %in_double)
; CHECK: @llvm.cttz
; CHECK: call float @tgammaf
  %by_lanes = call float @tgammaf(float %intrinsic)
; CHECK: fadd <8 x float>
; CHECK: fadd <1 x float>
  %sum = call float @__spoke_reduce_f32(i32 1, float %by_lanes, i32 0)
; CHECK: store float %sum
  store float %sum, ptr %closure
  ret void
}

declare float @cbrtf(float) memory(none) nounwind willreturn
declare float @erff(float) memory(none) nounwind willreturn
declare float @tgammaf(float) memory(none) nounwind willreturn
declare float @__spoke_reduce_f32(i32, float, i32)
