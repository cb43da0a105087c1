; RUN: spoke-lower -arch sm_90 -pass lower_collectives -kind nd_range -local-size 512 %s | FileCheck %s
; RUN: spoke-lower -arch sm_75 -pass lower_collectives -kind nd_range -local-size 40 %s | FileCheck %s --check-prefix PARTIAL --implicit-check-not redux
; RUN: spoke-lower -arch sm_90 -pass lower_collectives -kind nd_range -local-size 32 %s | FileCheck %s --check-prefix WARP --implicit-check-not barrier.cta
; RUN: spoke-lower -arch sm_70 -kind nd_range -dimensions 3 -assembly %s | FileCheck %s --check-prefix PTX

define void @kernel(ptr %closure) {
  %integer = load i32, ptr %closure
  %real = load double, ptr %closure
  %out = load ptr, ptr %closure

; CHECK: [[TOTAL:%.*]] = call i32 @llvm.nvvm.redux.sync.add(i32 %integer, i32 -1)
; CHECK: barrier.cta.sync
; CHECK: store i32 [[TOTAL]], ptr addrspace(3)
; CHECK: barrier.cta.sync
; CHECK: load i32, ptr addrspace(3)
; CHECK: redux.sync.add
; PARTIAL: [[MEMBERS:%.*]] = call i32 @llvm.umin.i32(i32 32,
; PARTIAL: [[MASK:%.*]] = lshr i32 -1,
; PARTIAL: shfl.sync.bfly.i32(i32 [[MASK]], i32 %integer, i32 16, i32 31)
; PARTIAL: icmp ult i32 %{{.*}}, [[MEMBERS]]
; PARTIAL: shfl.sync.idx.i32(i32 [[MASK]], i32 %{{.*}}, i32 0, i32 31)
; PARTIAL: %so_far = phi i32
; WARP: redux.sync.add
  %sum = call i32 @__spoke_reduce_i32(i32 2, i32 %integer, i32 0)
  store volatile i32 %sum, ptr %out

; Two halves for each of five steps, and for the shift.
; CHECK-COUNT-12: shfl.sync.up.i32(i32 -1, i32 %{{.*}}, i32 {{[0-9]+}}, i32 0)
; CHECK: select i1 %{{.*}}, double 0x7FF0000000000000
  %scan = call double @__spoke_exclusive_scan_f64(i32 1, double %real, i32 2)
  store volatile double %scan, ptr %out

; CHECK: barrier.cta.sync
; CHECK: store double %real, ptr addrspace(3) @spoke_collective_slots
; CHECK: barrier.cta.sync
  %chosen = call double @__spoke_broadcast_f64(i32 2, double %real, i32 %integer)
  store volatile double %chosen, ptr %out

; CHECK: vote.ballot.sync(i32 -1, i1 true)
; CHECK: bar.warp.sync(i32 -1)
  %votes = call i64 @__spoke_ballot(i1 true)
  store volatile i64 %votes, ptr %out
  call void @__spoke_barrier(i32 1)
  ret void
}
; PTX: .shared .align 16 .b8 spoke_collective_slots[256]
; PTX: vote.sync.ballot

declare i32 @__spoke_reduce_i32(i32, i32, i32)
declare double @__spoke_exclusive_scan_f64(i32, double, i32)
declare double @__spoke_broadcast_f64(i32, double, i32)
declare i64 @__spoke_ballot(i1)
declare void @__spoke_barrier(i32)
