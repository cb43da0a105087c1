; RUN: spoke-lower -pass=widen %s | opt -S -passes=sroa | FileCheck %s

; A guess that was tested before a loop is still good in every block of it.
; CHECK: [[HOLDS:%.*]] = icmp ule i32 %id, -8
; CHECK: br i1 [[HOLDS]], label %common
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="8" {
entry:
  %position = add i64 %x, %lane
  %id = trunc i64 %position to i32
  %index = zext i32 %id to i64
  br label %top
top:
  %row = phi i64 [0, %entry], [%next, %bottom]
  %offset = add i64 %index, %row
  br label %bottom
bottom:
  %at = getelementptr i32, ptr %closure, i64 %offset
  store i32 0, ptr %at
  %next = add i64 %row, %y
  %more = icmp ult i64 %next, %z
  br i1 %more, label %top, label %exit
exit:
  ret void
}
