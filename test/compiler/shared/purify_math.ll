; RUN: spoke-lower -pass=purify_math %s | FileCheck %s

define void @kernel(ptr %p, float %x, double %y) {
; CHECK: call nnan float @llvm.sqrt.f32(float %x)
  call nnan float @sqrtf(float %x)
; CHECK: call double @erf(double %y)
  call double @erf(double %y)
  call double @frexp(double %y, ptr %p)
  ret void
}

; CHECK: declare double @erf(double) [[PURE:#[0-9]+]]
; CHECK: declare double @frexp(double, ptr) [[WRITES:#[0-9]+]]
; CHECK-DAG: attributes [[PURE]] = {{.*}} memory(none)
; CHECK-DAG: attributes [[WRITES]] = {{.*}} memory(argmem: readwrite)
declare float @sqrtf(float)
declare double @erf(double)
declare double @frexp(double, ptr)
