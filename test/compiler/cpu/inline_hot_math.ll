; RUN: spoke-lower -pass=inline_hot_math %s | FileCheck %s --implicit-check-not=@__spoke_math
; RUN: spoke-lower -pass=inline_hot_math -arch=x86-64-v2 %s | FileCheck %s --check-prefix=NO-FMA

; CHECK-NOT: @llvm.exp
; CHECK: @llvm.fma.f32
; CHECK: call float @atanf
; NO-FMA: call float @llvm.exp.f32
define float @kernel(float %x) {
  %inlined = call float @llvm.exp.f32(float %x)
  %called = call float @atanf(float %inlined)
  ret float %called
}

declare float @atanf(float)
