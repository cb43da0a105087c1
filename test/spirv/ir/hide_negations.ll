; RUN: spoke-lower -arch spirv -kind nd_range %s | FileCheck %s --implicit-check-not fneg
; RUN: sed '/^  call void/d' %s | spoke-lower -arch spirv -kind nd_range | FileCheck %s --check-prefix PLAIN

; CHECK: xor i32
; PLAIN: fneg
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  %x = load float, ptr %out
  %negated = fneg float %x
  call void @__spoke_barrier(i32 2)
  store float %negated, ptr %out
  ret void
}
declare void @__spoke_barrier(i32)
