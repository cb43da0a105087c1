; RUN: spoke-lower -arch=sm_90 -kind=nd_range -local-size=64 -assembly %s | FileCheck %s
; RUN: sed 's/64 x i32/20000 x i32/' %s | not spoke-lower -arch=sm_90 -kind=nd_range 2>&1 | FileCheck %s --check-prefix=LARGE

; A group's array is in shared memory, and its leader reads it after a barrier.
; CHECK: .shared .align 8 .b8 group_variable{{.*}}[256];
; CHECK: st.shared
; CHECK: bar.sync
; CHECK: ld.shared
; CHECK: st.global
; LARGE: take 80000 bytes; on an NVIDIA GPU they can take at most 49152
define void @kernel(ptr %closure) {
  %tile = alloca [64 x i32]
  %function = alloca ptr
  call void @__spoke_group_scope()
  store ptr %tile, ptr %function

  call void @__spoke_begin_items(ptr %function)
  %id = call i64 @__spoke_item_id(i32 0)
  %first = load ptr, ptr %function
  %own = getelementptr i32, ptr %first, i64 %id
  %value = trunc i64 %id to i32
  store i32 %value, ptr %own
  call void @__spoke_end_items(ptr %function)

  %fifth = getelementptr i32, ptr %tile, i64 5
  %result = load i32, ptr %fifth
  %out = load ptr, ptr %closure
  store i32 %result, ptr %out
  ret void
}

declare void @__spoke_group_scope()
declare void @__spoke_begin_items(ptr) convergent
declare void @__spoke_end_items(ptr) convergent
declare i64 @__spoke_item_id(i32)
