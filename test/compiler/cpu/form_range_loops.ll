; RUN: spoke-lower -pass=form_range_loops %s | FileCheck %s

; CHECK: @kernel(ptr %closure, ptr {{.*}} %frame, i64 %first, i64 %last,
; CHECK: [[LEFT:%.*]] = urem i64 {{.*}}, 16
; CHECK: call void @use(i64 %index, i64 16)
; CHECK: add nuw i64 %index, 16
; CHECK: call void @use(i64 {{.*}}, i64 [[LEFT]])
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="16" {
  call void @use(i64 %x, i64 %active)
  ret void
}

declare void @use(i64, i64)
