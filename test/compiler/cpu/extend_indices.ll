; RUN: spoke-lower -pass=extend_indices %s | FileCheck %s

define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="16" {
  %id = add i64 %x, %lane
  %i = trunc nsw i64 %id to i32
  %n = load i32, ptr %closure
; CHECK: [[N:%.*]] = sext i32 %n to i64
; CHECK: [[SUM:%.*]] = add i64 %id, [[N]]
  %exact = add nsw i32 %i, %n
  %exact.wide = sext i32 %exact to i64
  %wrapping = add i32 %i, %n
  %wrapping.wide = sext i32 %wrapping to i64
; CHECK: call void @use(i64 [[SUM]], i64 %wrapping.wide)
  call void @use(i64 %exact.wide, i64 %wrapping.wide)
  ret void
}

declare void @use(i64, i64)
