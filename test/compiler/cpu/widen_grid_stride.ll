; RUN: spoke-lower -pass=widen %s | FileCheck %s

; An int that advances by a size_t stays consecutive unless it wraps round.
; CHECK: br i1 {{.*}}, label %common, label %rare
; CHECK-DAG: @llvm.masked.store.v8i32
; CHECK-DAG: @llvm.masked.scatter.v8i32
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="8" {
entry:
  %data = load ptr, ptr %closure
  %id = add i64 %x, %lane
  br label %loop
loop:
  %i = phi i64 [%id, %entry], [%next, %loop]
  %place = getelementptr i32, ptr %data, i64 %i
  store i32 1, ptr %place
  %sum = add i64 %i, %y
  %high = shl i64 %sum, 32
  %next = ashr i64 %high, 32
  %more = icmp slt i64 %next, %z
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
