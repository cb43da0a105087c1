; RUN: spoke-lower -pass=split_sums %s | FileCheck %s

define void @kernel(i32 %row, i32 %k) {
  %id = call i64 @__spoke_global_id(i32 0)
  %x = trunc i64 %id to i32
; CHECK: [[X:%.*]] = sext i32 %x to i64
; CHECK: [[ROW:%.*]] = sext i32 %row to i64
; CHECK: [[START:%.*]] = add nsw i64 [[X]], [[ROW]]
; CHECK: [[K:%.*]] = sext i32 %k to i64
; CHECK: [[SUM:%.*]] = sub nsw i64 [[START]], [[K]]
  %start = add nsw i32 %row, %x
  %exact = sub nsw i32 %start, %k
  %exact.wide = sext i32 %exact to i64
  %wrapping = add i32 %start, %k
  %wrapping.wide = sext i32 %wrapping to i64
  %reversed = sub nsw i32 %k, %x
  %reversed.wide = sext i32 %reversed to i64
; CHECK: call void @use(i64 [[SUM]], i64 %wrapping.wide, i64 %reversed.wide)
  call void @use(i64 %exact.wide, i64 %wrapping.wide, i64 %reversed.wide)
  ret void
}

declare i64 @__spoke_global_id(i32)
declare void @use(i64, i64, i64)
