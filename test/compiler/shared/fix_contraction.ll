; RUN: spoke-lower -pass=fix_contraction -arch=x86-64-v3 %s | FileCheck %s --check-prefix=FUSED
; RUN: spoke-lower -pass=fix_contraction -arch=sm_90 %s | FileCheck %s --check-prefix=FUSED
; RUN: spoke-lower -pass=fix_contraction -arch=x86-64-v2 %s | FileCheck %s --check-prefix=APART

; FUSED: call float @llvm.fma.f32(float %a, float %b, float %c)
; APART: %[[PRODUCT:.*]] = fmul float %a, %b
; APART-NEXT: fadd float %[[PRODUCT]], %c
define float @kernel(float %a, float %b, float %c) {
  %sum = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %sum
}
