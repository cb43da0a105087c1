; RUN: spoke-lower -pass=unroll_short_loops %s | FileCheck %s --implicit-check-not alloca
; RUN: sed 's/%i, 3/%i, 9/' %s | spoke-lower -pass=unroll_short_loops | FileCheck %s --check-prefix=LONG

; CHECK: store i64 2, ptr %closure
; LONG: phi
define void @kernel(ptr %closure) {
entry:
  %array = alloca [9 x i64]
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %goes_on = icmp ult i64 %i, 3
  br i1 %goes_on, label %body, label %done
body:
  %element = getelementptr i64, ptr %array, i64 %i
  store i64 %i, ptr %element
  %next = add i64 %i, 1
  br label %test
done:
  %third = getelementptr i64, ptr %array, i64 2
  %value = load i64, ptr %third
  store i64 %value, ptr %closure
  ret void
}
