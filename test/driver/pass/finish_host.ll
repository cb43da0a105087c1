; RUN: spoke-embed host %s | FileCheck %s --implicit-check-not @kernel_only --implicit-check-not @__spoke_barrier

; CHECK: @shared_state = linkonce_odr global ptr @launch
@shared_state = linkonce_odr global ptr @launch
@spelling = private constant [8 x i8] c"[T = k]\00"

define linkonce_odr void @entry(ptr %closure) {
  call void @kernel_only()
  call void @also_on_host()
  ret void
}
define linkonce_odr void @kernel_only() {
  call void @__spoke_barrier(i32 2)
  ret void
}

; CHECK: define linkonce_odr void @also_on_host(
define linkonce_odr void @also_on_host() {
  ret void
}

; CHECK: define linkonce_odr hidden ptr @launch(
define linkonce_odr ptr @launch() {
  %kernel = call ptr @__spoke_kernel(ptr @entry, i64 1, i64 1, ptr @spelling, ptr null)
  ret ptr %kernel
}

; CHECK: define linkonce_odr hidden void @submit(
define linkonce_odr void @submit() {
  call ptr @launch()
  ret void
}

; CHECK: define void @exported(
define void @exported(ptr %p) {
  call void @submit()
  call void @also_on_host()
  call i64 @__spoke_global_id(i32 0)
  call i32 @__spoke_atomic_update_i32(ptr %p, i32 1, i32 0, i32 0, i32 0)
  call i64 @__spoke_atomic_compare_exchange_i64(ptr %p, i64 1, i64 2, i32 0, i32 0, i32 0)
  ret void
}

; CHECK: define internal i64 @__spoke_global_id(
; CHECK-NEXT: call void @__spoke_called_on_host(
declare i64 @__spoke_global_id(i32)

; CHECK: define internal i32 @__spoke_atomic_update_i32(
; CHECK: i32 4, label %[[UNSIGNED_MIN:.*]]
; CHECK: {{^}}[[UNSIGNED_MIN]]:
; CHECK-NEXT: atomicrmw umin ptr %0, i32 %1 seq_cst, align 4
declare i32 @__spoke_atomic_update_i32(ptr, i32, i32, i32, i32)

; CHECK: define internal i64 @__spoke_atomic_compare_exchange_i64(
; CHECK-NEXT: cmpxchg ptr %0, i64 %1, i64 %2 seq_cst seq_cst, align 8
declare i64 @__spoke_atomic_compare_exchange_i64(ptr, i64, i64, i32, i32, i32)

declare void @__spoke_barrier(i32)
declare ptr @__spoke_kernel(ptr, i64, i64, ptr, ptr)
