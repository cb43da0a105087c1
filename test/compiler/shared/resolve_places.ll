; RUN: spoke-lower -pass=resolve_places -kind=nd_range -small-indices %s | FileCheck %s -DOFFSET=0
; RUN: spoke-lower -pass=resolve_places -kind=nd_range %s | FileCheck %s -DOFFSET=%given

; CHECK-NOT: call {{.*}} @__spoke
; CHECK: call void @use(i64 [[OFFSET]], i64 7)
define void @kernel(ptr %closure) {
  %given = load i64, ptr %closure
  %offset = call i64 @__spoke_offset(i64 %given)
  call void @__spoke_remember(i32 0, i64 %offset)
  %remembered = call i64 @__spoke_recall(i32 0, i64 5)
  %never_set = call i64 @__spoke_recall(i32 1, i64 7)
  call void @use(i64 %remembered, i64 %never_set)
  ret void
}

declare i64 @__spoke_offset(i64)
declare void @__spoke_remember(i32, i64)
declare i64 @__spoke_recall(i32, i64)
declare void @use(i64, i64)
