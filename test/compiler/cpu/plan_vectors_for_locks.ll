; RUN: spoke-lower -pass=plan_vectors %s | FileCheck %s --check-prefix=LOCK
; RUN: sed 's/i32 0, i32 1 acquire/i32 %last, i32 1 acquire/' %s | spoke-lower -pass=plan_vectors | FileCheck %s --check-prefix=RETRY

; Lanes that spun on one lock together would hang. A retry with the value found cannot.
; LOCK: "spoke-width"="1"
; RETRY: "spoke-width"="{{[0-9][0-9]}}"
define void @kernel(ptr %closure) {
entry:
  br label %spin
spin:
  %last = phi i32 [0, %entry], [%found, %spin]
  %lock = load ptr, ptr %closure
  %attempt = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic
  %found = extractvalue { i32, i1 } %attempt, 0
  %won = extractvalue { i32, i1 } %attempt, 1
  br i1 %won, label %exit, label %spin
exit:
  ret void
}
