; RUN: spoke-lower -pass=plan_vectors %s | FileCheck %s --check-prefix=UNEVEN
; RUN: sed 's/%next, %length/%next, %count/' %s | spoke-lower -pass=plan_vectors | FileCheck %s --check-prefix=EVEN

; UNEVEN: "spoke-width"="1"
; EVEN: "spoke-width"="16"
define void @kernel(ptr %data, i64 %count) {
entry:
  %id = call i64 @__spoke_global_id(i32 0)
  %own = getelementptr i64, ptr %data, i64 %id
  %length = load i64, ptr %own
  %list = getelementptr i64, ptr %data, i64 %length
  br label %loop
loop:
  %trip = phi i64 [0, %entry], [%next, %loop]
  %place = getelementptr i64, ptr %list, i64 %trip
  %value = load i64, ptr %place
  %next = add i64 %trip, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i64 @__spoke_global_id(i32)
