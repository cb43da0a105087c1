; RUN: spoke-lower -arch sm_90 -pass branch_back_when_true %s | FileCheck %s

; CHECK: %done = icmp ne i32 %next, %count
; CHECK: br i1 %done, label %loop, label %exit
define void @kernel(i32 %count) {
start:
  br label %loop
loop:
  %index = phi i32 [0, %start], [%next, %loop]
  %next = add i32 %index, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
