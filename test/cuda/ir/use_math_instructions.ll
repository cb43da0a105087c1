; RUN: spoke-lower -arch sm_90 -pass use_math_instructions %s | FileCheck %s --implicit-check-not __spoke_math

; CHECK: [[SCALED:%.*]] = fmul float %x, 0x3FF7154760000000
; CHECK: ex2.approx.ftz.f32(float [[SCALED]])
; CHECK: rsqrt.approx.f(
; A built-in that PTX has nothing for keeps its portable body.
; CHECK: fneg
; CHECK: fsub
; CHECK-NOT: call float @fdimf
define float @kernel(float %x) {
  %exp = call float @__spoke_math_native_exp(float %x)
  %root = call float @__spoke_math_rsqrt_f32(float %exp)
  %other = call float @__spoke_math_other(float %root)
  %difference = call float @fdimf(float %other, float %x)
  ret float %difference
}

define internal float @__spoke_math_other(float %x) {
  %negated = fneg float %x
  ret float %negated
}

declare float @fdimf(float, float)
declare float @__spoke_math_native_exp(float)
declare float @__spoke_math_rsqrt_f32(float)
