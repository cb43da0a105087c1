; RUN: spoke-lower -arch=sm_90 -pass=pair_sines %s | FileCheck %s

; CHECK: call void @sincosf(float %angle, ptr %[[SINE_AT:.*]], ptr %[[COSINE_AT:.*]])
; CHECK-NEXT: %[[SINE:.*]] = load float, ptr %[[SINE_AT]]
; CHECK-NEXT: %[[COSINE:.*]] = load float, ptr %[[COSINE_AT]]
; CHECK-NEXT: %other = call float @sinf(float %[[COSINE]])
; CHECK-NEXT: fsub float %[[SINE]], %other
define void @kernel(ptr %data) {
  %angle = load float, ptr %data
  %cosine = call float @cosf(float %angle)
  %other = call float @sinf(float %cosine)
  %sine = call float @sinf(float %angle)
  %result = fsub float %sine, %other
  store float %result, ptr %data
  ret void
}

declare float @sinf(float)
declare float @cosf(float)
