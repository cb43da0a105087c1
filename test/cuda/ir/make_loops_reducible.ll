; RUN: spoke-lower -arch=sm_90 -pass=make_loops_reducible %s | FileCheck %s

; CHECK: start:
; CHECK-NOT: label %one
; CHECK: br label %irr.guard
; CHECK: irr.guard:
define void @kernel(ptr %flag, i1 %which) {
start:
  br i1 %which, label %one, label %other
one:
  store volatile i8 0, ptr %flag
  br label %other
other:
  %goes_on = load volatile i1, ptr %flag
  br i1 %goes_on, label %one, label %done
done:
  ret void
}
