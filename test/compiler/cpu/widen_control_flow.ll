; RUN: spoke-lower -pass=widen %s | opt -S -passes=sroa | FileCheck %s

define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="8" {
entry:
  %at = getelementptr i32, ptr %closure, i64 %lane
  %value = load i32, ptr %at
  %positive = icmp sgt i32 %value, 0
  br i1 %positive, label %before, label %between

; CHECK: before.guard:
; CHECK: bitcast <8 x i1> {{.*}} to i8
before:
  br label %uniform

; A loop with one trip count keeps a scalar counter, even under a mask.
; CHECK: %k.next = add i64
; CHECK: br i1 %more
uniform:
  %k = phi i64 [0, %before], [%k.next, %uniform]
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, %x
  br i1 %more, label %uniform, label %after
after:
  br label %between
between:
  br label %divergent

; Each lane keeps the count that it left with.
; CHECK: %count.next = add i32
; CHECK: select <8 x i1> {{.*}}, <8 x i32>
divergent:
  %count = phi i32 [0, %between], [%count.next, %divergent]
  %count.next = add i32 %count, 1
  %again = icmp slt i32 %count.next, %value
  br i1 %again, label %divergent, label %exit

; CHECK: @llvm.masked.store.v8i32{{.*}} splat (i1 true))
exit:
  %trips = phi i32 [%count.next, %divergent]
  store i32 %trips, ptr %at
  ret void
}
