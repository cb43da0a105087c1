; RUN: spoke-lower -arch spirv -assembly %s | spirv-val -
; RUN: not spoke-lower -arch spirv -lacks fp64 %s 2>&1 | FileCheck %s -DASPECT=fp64
; RUN: not spoke-lower -arch spirv -lacks fp16 %s 2>&1 | FileCheck %s -DASPECT=fp16
; RUN: not spoke-lower -arch spirv -lacks atomic64 %s 2>&1 | FileCheck %s -DASPECT=atomic64
; RUN: sed '/^  store double/d' %s | spoke-lower -arch spirv -lacks fp64 -assembly | spirv-val -
; RUN: sed 's/double/x86_fp80/' %s | not spoke-lower -arch spirv 2>&1 | FileCheck %s --check-prefix LONG

; CHECK: the device lacks aspect::[[ASPECT]]
; LONG: Use half, float or double
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  %small = load half, ptr %out
  %large = fpext half %small to double
  store double %large, ptr %out
  atomicrmw add ptr %out, i64 1 monotonic
  ret void
}
