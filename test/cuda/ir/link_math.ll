; The libraries here stand in for the real ones, which every_math_function.py compiles against.
; RUN: sed -n 's/^;libdevice //p' %s | llvm-as -o %t
; RUN: spoke-lower -arch sm_90 -math-library %t %s | FileCheck %s --check-prefix LIBDEVICE
; RUN: sed -n 's/^;libclc //p' %s | llvm-as -o %t
; RUN: spoke-lower -arch sm_90 -math-library %t %s | FileCheck %s --check-prefix LIBCLC
; RUN: not spoke-lower -arch sm_90 -math-library %s %s 2>&1 | FileCheck %s --check-prefix BAD
; RUN: not spoke-lower -arch sm_90 -math-library %t.absent %s 2>&1 | FileCheck %s --check-prefix BAD

;libdevice target triple = "nvptx64-nvidia-gpulibs"
;libdevice @question = constant [12 x i8] c"__CUDA_ARCH\00"
;libdevice declare i32 @__nvvm_reflect(ptr)
;libdevice define void @__nv_sincosf(float %x, ptr %sine, ptr %cosine) {
;libdevice   %answer = call i32 @__nvvm_reflect(ptr @question)
;libdevice   store i32 %answer, ptr %sine
;libdevice   ret void
;libdevice }
; LIBDEVICE: store i32 900, ptr addrspace(1)

;libclc target triple = "nvptx64--"
;libclc define float @_Z6sincosfPf(float %x, ptr %cosine) "target-features"="+ptx42" {
;libclc   store float 2.0, ptr %cosine
;libclc   ret float 3.0
;libclc }
; LIBCLC-DAG: store float 2.0
; LIBCLC-DAG: store float 3.0

; BAD: it needs a math library, and '{{.*}}' cannot be used: {{.*}} Set SPOKE_CUDA_MATH_LIBRARY
define void @kernel(ptr %closure) {
  %sine = load ptr, ptr %closure
  %cosine = getelementptr float, ptr %sine, i64 1
  call void @sincosf(float 1.0, ptr %sine, ptr %cosine)
  ret void
}

declare void @sincosf(float, ptr, ptr)
