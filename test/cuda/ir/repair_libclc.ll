; Only libclc's functions are repaired, and a repair calls the library in turn.
; RUN: sed -n 's/^;libclc //p' %s | llvm-as -o %t
; RUN: spoke-lower -arch sm_90 -math-library %t %s | FileCheck %s --check-prefix LIBCLC
; RUN: sed -n 's/^;libdevice //p' %s | llvm-as -o %t
; RUN: spoke-lower -arch sm_90 -math-library %t %s | FileCheck %s --check-prefix LIBDEVICE

;libclc target triple = "nvptx64--"
;libclc define double @_Z3erfd(double %x) {
;libclc   ret double 7.0
;libclc }
; LIBCLC: [[ZERO:%.*]] = fcmp oeq double [[X:%.*]], 0.0
; LIBCLC: select i1 [[ZERO]], double [[X]], double 7.0

;libdevice target triple = "nvptx64-nvidia-gpulibs"
;libdevice define double @__nv_erf(double %x) {
;libdevice   ret double 8.0
;libdevice }
; LIBDEVICE: store double 8.0

define void @kernel(ptr %closure) {
  %place = load ptr, ptr %closure
  %x = load double, ptr %place
  %result = call double @erf(double %x)
  store double %result, ptr %place
  ret void
}

declare double @erf(double)
