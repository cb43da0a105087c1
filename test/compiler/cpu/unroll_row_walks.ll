; RUN: spoke-lower -pass=unroll_row_walks %s | spoke-lower -pass=widen | FileCheck %s

; Four steps are one short load for each lane; the steps left over are gathers.
; CHECK-COUNT-8: load <4 x i32>
; CHECK-NOT: load <4 x i32>
; CHECK: call {{.*}} @llvm.masked.gather
; CHECK-NOT: call {{.*}} @llvm.masked.gather
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="8" {
entry:
  %data = load ptr, ptr %closure
  %start = mul i64 %lane, %y
  %row = getelementptr float, ptr %data, i64 %start
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%more, %loop]
  %place = getelementptr float, ptr %row, i64 %k
  %value = load float, ptr %place
  %more = fadd float %sum, %value
  %next = add nuw i64 %k, 1
  %done = icmp eq i64 %next, %z
  br i1 %done, label %exit, label %loop
exit:
  %total = phi float [%more, %loop]
  store float %total, ptr %row
  ret void
}
