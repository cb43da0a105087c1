; RUN: spoke-lower -arch spirv -kind nd_range -local-size 64 -assembly %s > %t
; RUN: spirv-val --target-env spv1.4 %t
; RUN: spirv-dis %t | FileCheck %s
; RUN: spoke-lower -arch spirv -format-version 12 -assembly %s | spirv-val --target-env spv1.2 -
; RUN: sed 's/^;unknown//' %s | not spoke-lower -arch spirv -assembly 2>&1 | FileCheck %s --check-prefix UNKNOWN

; CHECK: Version: 1.4
; CHECK: OpEntryPoint Kernel {{.*}} "spoke_kernel"
; CHECK: LocalSize 64 1 1
; CHECK: ContractionOff
; CHECK: NoSignedWrap
; CHECK: OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup_uint
; UNKNOWN: it calls llvm.readcyclecounter, which the device does not have
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  %index = load i32, ptr %out
  %square = mul nsw i32 %index, %index
  %element = getelementptr inbounds float, ptr %out, i32 %square
  %x = load float, ptr %element
  %product = fmul float %x, %x
  %sum = fadd float %product, 1.0
  store float %sum, ptr %element
;unknown call i64 @llvm.readcyclecounter()
  ret void
}
