; RUN: spoke-lower -arch spirv -kind nd_range -sub-group-size 1 %s | FileCheck %s
; RUN: spoke-lower -arch spirv -kind nd_range %s | FileCheck %s --check-prefix KEPT

; CHECK: meet:
; CHECK: call void @spirv.op.224.void
; KEPT-NOT: meet
define void @kernel(ptr %closure) {
  %waits = load i1, ptr %closure
  br i1 %waits, label %wait, label %end
wait:
  call void @__spoke_barrier(i32 2)
  br label %end
end:
  ret void
}
declare void @__spoke_barrier(i32)
