; RUN: spoke-lower -pass=widen %s | FileCheck %s

; The stores move down together, so the last load must not move up to join the first.
; CHECK: call {{.*}} @llvm.masked.load
; CHECK: call void @llvm.masked.store
; CHECK: call {{.*}} @llvm.masked.{{load|gather}}
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="8" {
  %first = getelementptr [4 x i32], ptr %local, i64 %lane
  %second = getelementptr i8, ptr %first, i64 4
  store i32 7, ptr %first
  %old = load i32, ptr %second
  %new = add i32 %old, 1
  store i32 %new, ptr %second
  %again = load i32, ptr %first
  %out = getelementptr i32, ptr %workspace, i64 %lane
  store i32 %again, ptr %out
  ret void
}
