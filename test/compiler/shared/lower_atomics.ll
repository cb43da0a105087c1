; RUN: spoke-lower -pass=lower_atomics %s | FileCheck %s

define void @kernel(ptr %p, i32 %unknown) {
; CHECK: atomicrmw fadd ptr %p, float 1.0{{.*}} syncscope("device") monotonic
  call float @__spoke_atomic_update_f32(ptr %p, float 1.0, i32 0, i32 0, i32 3)
; CHECK-NEXT: atomicrmw umax ptr %p, i32 1 seq_cst
  call i32 @__spoke_atomic_update_i32(ptr %p, i32 1, i32 5, i32 %unknown, i32 %unknown)
; A load takes the half of acq_rel that it can have.
; CHECK-NEXT: load atomic i64, ptr %p syncscope("workgroup") acquire, align 8
  call i64 @__spoke_atomic_load_i64(ptr %p, i32 3, i32 1)
; CHECK-NEXT: store atomic i32 1, ptr %p release
  call void @__spoke_atomic_store_i32(ptr %p, i32 1, i32 3, i32 4)
; CHECK-NEXT: cmpxchg ptr %p, i32 1, i32 2 acq_rel acquire
; CHECK-NEXT: extractvalue
  call i32 @__spoke_atomic_compare_exchange_i32(ptr %p, i32 1, i32 2, i32 3, i32 3, i32 4)
; A relaxed fence orders nothing.
  call void @__spoke_fence(i32 0, i32 4)
; CHECK-NEXT: fence syncscope("device") release
  call void @__spoke_fence(i32 2, i32 3)
  ret void
}

declare float @__spoke_atomic_update_f32(ptr, float, i32, i32, i32)
declare i32 @__spoke_atomic_update_i32(ptr, i32, i32, i32, i32)
declare i64 @__spoke_atomic_load_i64(ptr, i32, i32)
declare void @__spoke_atomic_store_i32(ptr, i32, i32, i32)
declare i32 @__spoke_atomic_compare_exchange_i32(ptr, i32, i32, i32, i32, i32)
declare void @__spoke_fence(i32, i32)
