; RUN: spoke-lower -arch spirv -pass lower_math %s | FileCheck %s 

; Sin is 57, Frexp 31 and Mad 42.
; CHECK: @spirv.opencl.57.float(float %x)
; CHECK: @spirv.opencl.31.float(float %x, ptr addrspace(5) byref(i32)
; CHECK: store i32 {{.*}}, ptr %out
; CHECK: @spirv.opencl.42.float(float %x, float %x, float %x)
define void @kernel(ptr %out, float %x) {
  %sine = call float @sinf(float %x)
  %fraction = call float @frexpf(float %x, ptr %out)
  %sum = call float @llvm.fmuladd(float %x, float %x, float %x)
  ret void
}
declare float @sinf(float)
declare float @frexpf(float, ptr)
