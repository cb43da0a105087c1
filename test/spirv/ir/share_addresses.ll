; RUN: spoke-lower -arch=spirv -pass=share_addresses %s | FileCheck %s

; What both branches compute moves ahead of them, and promises only what both did. A load from
; memory and a division that may fail stay.
; CHECK-LABEL: start:
; CHECK-NEXT: %out = load ptr, ptr %closure
; CHECK-NEXT: %row = shl i64 %y, 12
; CHECK-NEXT: %to = getelementptr float, ptr %out, i64 %row
; CHECK-NEXT: br i1
; CHECK-LABEL: left:
; CHECK-NEXT: load i64, ptr %to
; CHECK-NEXT: udiv
; CHECK-LABEL: right:
; CHECK-NEXT: load i64, ptr %to
; CHECK-NEXT: udiv
; CHECK: store i64 %quotient.2, ptr %to
; What is computed again after the branches meet stays too.
; CHECK-LABEL: end:
; CHECK-NEXT: add i64 %y, 5
define void @kernel(ptr byval([2 x i64]) align 8 %closure, i1 %is_edge, i64 %y) {
start:
  br i1 %is_edge, label %left, label %right
left:
  %out.2 = load ptr, ptr %closure
  %row.2 = shl i64 %y, 12
  %to.2 = getelementptr float, ptr %out.2, i64 %row.2
  %old = load i64, ptr %to.2
  %quotient = udiv i64 1, %y
  store i64 %quotient, ptr %to.2
  br label %end
right:
  %out = load ptr, ptr %closure
  %row = shl nuw i64 %y, 12
  %to = getelementptr inbounds float, ptr %out, i64 %row
  %old.2 = load i64, ptr %to
  %quotient.2 = udiv i64 1, %y
  %early = add i64 %y, 5
  store i64 %quotient.2, ptr %to
  br label %end
end:
  %late = add i64 %y, 5
  ret void
}
