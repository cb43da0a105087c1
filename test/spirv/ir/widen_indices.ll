; RUN: spoke-lower -arch=spirv -pass=widen_indices %s | FileCheck %s

declare i64 @id()

define void @kernel(ptr %closure) {
  %small = call range(i64 0, 2147418112) i64 @id()
  %any = call i64 @id()
  %column = trunc i64 %small to i32
  %row = trunc i64 %any to i32

; Only an id that fits an int is taken as it was.
; CHECK: [[ROW:%.*]] = sext i32 %row to i64
; CHECK: [[START:%.*]] = mul nsw i64 [[ROW]], -768
; CHECK: [[INDEX:%.*]] = add nsw i64 [[START]], %small
; CHECK: store i64 [[INDEX]]
  %start = mul nsw i32 %row, -768
  %sum = add nsw i32 %start, %column
  %index = sext i32 %sum to i64
  store i64 %index, ptr %closure

; CHECK: sext i32 %may_wrap to i64
  %may_wrap = add i32 %column, 1
  %wrapped = sext i32 %may_wrap to i64
  store i64 %wrapped, ptr %closure

; CHECK: sext i32 %stays_narrow to i64
  %stride = load i32, ptr %closure
  %stays_narrow = mul nsw i32 %column, %stride
  %strided = sext i32 %stays_narrow to i64
  store i64 %strided, ptr %closure
  ret void
}
