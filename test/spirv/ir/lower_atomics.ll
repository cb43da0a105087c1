; RUN: spoke-lower -arch spirv -lacks float_atomic_add,system_scope %s | FileCheck %s 
; RUN: spoke-lower -arch spirv %s | FileCheck %s --check-prefix NATIVE
; RUN: spoke-lower -arch spirv -assembly %s | spirv-val -
; RUN: spoke-lower -arch spirv -lacks float_atomic_add -format-version 10 -assembly %s | spirv-val --target-env spv1.0 -

; AtomicIAdd is 234, AtomicCompareExchange 230 and AtomicFAddEXT 6035.
; CHECK: @spirv.op.234.i32(ptr addrspace(1) byref(i32) {{.*}}, i32 1, i32 784, i32 5)
; CHECK: retry:
; CHECK: @spirv.op.230.i32({{.*}}, i32 2, i32 0, i32 0,
; NATIVE: @spirv.op.234.i32({{.*}}, i32 0, i32 784, i32 5)
; NATIVE: @spirv.op.6035.float
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  atomicrmw add ptr %out, i32 5 seq_cst
  atomicrmw fadd ptr %out, float 1.0 syncscope("workgroup") monotonic
  ret void
}
