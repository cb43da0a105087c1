; RUN: spoke-lower -arch spirv -pass lower_collectives -kind nd_range -local-size 40 %s | FileCheck %s 
; RUN: spoke-lower -arch spirv -pass lower_collectives -kind nd_range -sub-group-size 1 %s | FileCheck %s --check-prefix NONE --implicit-check-not spirv.op.265 --implicit-check-not spirv.op.5571

; GroupFAdd is 265, ControlBarrier 224 and SubgroupShuffleINTEL 5571.
; CHECK: @slots = internal addrspace(3) global [4 x i64]
; CHECK: call float @spirv.op.265.float(i32 2, i32 0, float 1.0
; CHECK-COUNT-4: call i32 @spirv.op.5571.i32
; CHECK-COUNT-2: call void @spirv.op.224.void(i32 2, i32 2,
; NONE: @slots = internal addrspace(3) global [1025 x i64]
define void @kernel(ptr %closure) {
  %sum = call float @__spoke_reduce_f32(i32 2, float 1.0, i32 0)
  %product = call i32 @__spoke_inclusive_scan_i32(i32 2, i32 2, i32 1)
  ret void
}
declare float @__spoke_reduce_f32(i32, float, i32)
declare i32 @__spoke_inclusive_scan_i32(i32, i32, i32)
