; RUN: spoke-lower -pass=form_range_loops -dimensions=2 %s | FileCheck %s
; RUN: sed 's/%next, 100/%next, %y/' %s | spoke-lower -pass=form_range_loops -dimensions=2 | FileCheck %s --check-prefix=APART

; Four rows share the load, unless they leave the loop at different times.
; CHECK: rows.together
; CHECK: [[SHARED:%value[0-9]+]] = load <16 x float>
; CHECK-COUNT-4: fadd <16 x float> {{.*}}, [[SHARED]]
; APART: @kernel
; APART-NOT: rows.together
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="16" "spoke-in-bands" {
entry:
  %own = getelementptr <16 x float>, ptr %closure, i64 %y
  %is_inside = icmp ult i64 %y, 1000
  br i1 %is_inside, label %before, label %exit
before:
  %start = load <16 x float>, ptr %own
  br label %loop
loop:
  %k = phi i64 [0, %before], [%next, %loop]
  %sum = phi <16 x float> [%start, %before], [%more, %loop]
  %place = getelementptr <16 x float>, ptr %closure, i64 %k
  %value = load <16 x float>, ptr %place
  %more = fadd <16 x float> %sum, %value
  %next = add i64 %k, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %after, label %loop
after:
  store <16 x float> %more, ptr %own
  br label %exit
exit:
  ret void
}
