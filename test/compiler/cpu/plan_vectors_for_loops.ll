; RUN: spoke-lower -pass=plan_vectors %s | FileCheck %s --check-prefix=FOUR
; RUN: sed 's/%next, %count/%next, %id/' %s | spoke-lower -pass=plan_vectors | FileCheck %s --check-prefix=TWO

; A short loop with a running value gets four registers of lanes, or two if they leave it apart.
; FOUR: "spoke-width"="64"
; TWO: "spoke-width"="32"
define void @kernel(ptr %closure, i64 %count) {
entry:
  %id = call i64 @__spoke_global_id(i32 0)
  %start = uitofp i64 %id to float
  br label %loop
loop:
  %trip = phi i64 [0, %entry], [%next, %loop]
  %value = phi float [%start, %entry], [%square, %loop]
  %square = fmul float %value, %value
  %next = add i64 %trip, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i64 @__spoke_global_id(i32)
