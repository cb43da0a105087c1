; RUN: spoke-lower -pass=index_by_bytes %s | FileCheck %s

; CHECK: [[ELEMENT:%.*]] = mul nsw i64 %i, 32
; CHECK: [[FIELD:%.*]] = add nsw i64 [[ELEMENT]], 16
; CHECK: getelementptr inbounds i8, ptr %p, i64 [[FIELD]]
define ptr @kernel(ptr %p, i64 %i) {
  %field = getelementptr inbounds { i8, i128 }, ptr %p, i64 %i, i32 1
  ret ptr %field
}
