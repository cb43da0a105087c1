; RUN: spoke-lower -pass=widen %s | FileCheck %s

; Consecutive if y has none of the bits in which lanes differ.
; CHECK: and i64 %y, 7
; CHECK: br i1 {{.*}}, label %common, label %rare
; CHECK-DAG: @llvm.masked.store.v8i32
; CHECK-DAG: @llvm.masked.scatter.v8i32
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="8" {
  %data = load ptr, ptr %closure
  %id = add i64 %x, %lane
  %partner = xor i64 %id, %y
  %place = getelementptr i32, ptr %data, i64 %partner
  store i32 1, ptr %place
  ret void
}
