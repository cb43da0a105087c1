; RUN: spoke-lower -arch spirv -kind nd_range %s | FileCheck %s 
; RUN: spoke-lower -arch spirv -kind nd_range -lacks atomic64,generic_addresses -assembly %s | spirv-val -

; One barrier clears the flag, and two serve all three of the kernel's.
; CHECK: @meeting = internal addrspace(3) global
; CHECK-COUNT-3: call void @spirv.op.224.void
; CHECK-NOT: call void @spirv.op.224.void
@message = constant [4 x i8] c"bad\00"
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  %value = load i32, ptr %out
  call void @__spoke_barrier(i32 2)
  %is_bad = icmp eq i32 %value, 0
  br i1 %is_bad, label %bad, label %good
bad:
  call void @__spoke_fail(ptr @message)
  unreachable
good:
  call void @__spoke_barrier(i32 2)
  store i32 %value, ptr %out
  call void @__spoke_barrier(i32 2)
  ret void
}
declare void @__spoke_barrier(i32)
declare void @__spoke_fail(ptr)
