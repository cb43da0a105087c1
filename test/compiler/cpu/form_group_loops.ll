; RUN: spoke-lower -pass=form_group_loops -kind=nd_range -local-size=64 %s | FileCheck %s --implicit-check-not='call void @__spoke_barrier'

; What differs between vectors waits in a 64-byte record; what is cheap is computed again.
; CHECK: [[KEPT:%.*]] = call <16 x i32> @before()
; CHECK: mul i64 {{.*}}, 64
; CHECK: store <16 x i32> [[KEPT]]
; CHECK: icmp ult i64 {{.*}}, 4
; CHECK: [[LOADED:%.*]] = load <16 x i32>
; CHECK: call void @after(<16 x i32> [[LOADED]], i64
; CHECK: icmp ult i64 {{.*}}, 4
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="16" {
  %cheap = shl i64 %vector, 4
  %kept = call <16 x i32> @before()
  call void @__spoke_barrier(i32 2)
  call void @after(<16 x i32> %kept, i64 %cheap)
  ret void
}

declare <16 x i32> @before()
declare void @after(<16 x i32>, i64)
declare void @__spoke_barrier(i32)
