; RUN: spoke-lower -pass=bind_ids -kind=nd_range -dimensions=2 -local-size=32,4 %s | FileCheck %s
; RUN: not spoke-lower -pass=bind_ids -kind=range %s 2>&1 | FileCheck %s --check-prefix=RANGE

; CHECK: [[ROW:%.*]] = udiv i64 %vector, 2
; CHECK: [[PART:%.*]] = urem i64 %vector, 2
; CHECK: [[START:%.*]] = mul nuw i64 [[PART]], 16
; CHECK: [[COLUMN:%.*]] = add nuw i64 [[START]], %lane
; CHECK: call void @use(i64 [[COLUMN]], i64 [[ROW]], ptr %local_memory)
; CHECK: store atomic ptr @message
; CHECK-NEXT: ret void
; RANGE: not launched over an nd_range
@message = constant [2 x i8] c"!\00"

define void @kernel(ptr %closure) "spoke-width"="16" "spoke-vectors-per-row"="2" {
  %column = call i64 @__spoke_local_id(i32 0)
  %row = call i64 @__spoke_local_id(i32 1)
  %memory = call ptr @__spoke_local_memory()
  call void @use(i64 %column, i64 %row, ptr %memory)
  call void @__spoke_fail(ptr @message)
  unreachable
}

declare i64 @__spoke_local_id(i32)
declare ptr @__spoke_local_memory()
declare void @__spoke_fail(ptr)
declare void @use(i64, i64, ptr)
