; RUN: spoke-lower -pass=expand_rsqrt %s | FileCheck %s
; RUN: spoke-lower -assembly %s | FileCheck %s --check-prefix=AVX512 --implicit-check-not=vsqrtps
; RUN: spoke-lower -assembly -arch=x86-64-v3 %s | FileCheck %s --check-prefix=AVX2

; CHECK: [[ROOT:%.*]] = call float @llvm.sqrt.f32(float %x)
; CHECK: fdiv float 1.000000e+00, [[ROOT]], !fpmath
; AVX512: vrsqrt14ps
; AVX2: vsqrtps
define void @kernel(ptr %closure) {
  %data = load ptr, ptr %closure
  %id = call i64 @__spoke_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %id
  %x = load float, ptr %at
  %y = call float @__spoke_math_rsqrt_f32(float %x)
  store float %y, ptr %at
  ret void
}

declare i64 @__spoke_global_id(i32)
declare float @__spoke_math_rsqrt_f32(float)
