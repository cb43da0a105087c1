; RUN: spoke-lower -pass=widen %s | FileCheck %s

define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="8" {
  %id = add i64 %x, %lane
; CHECK: %data = load ptr, ptr %closure
  %data = load ptr, ptr %closure

; CHECK: %consecutive = call <8 x i64> @llvm.masked.load
  %consecutive.at = getelementptr i64, ptr %data, i64 %id
  %consecutive = load i64, ptr %consecutive.at

; CHECK: [[PAIRS:%.*]] = call <16 x i32> @llvm.masked.load
; CHECK: %halves = shufflevector <16 x i32> [[PAIRS]], {{.*}} <i32 0, i32 2, i32 4,
  %halves = load i32, ptr %consecutive.at

; CHECK: call void @llvm.masked.scatter.v8i32
  %indirect.at = getelementptr i32, ptr %data, i64 %consecutive
  store i32 %halves, ptr %indirect.at

; Consecutive unless the vector spans a multiple of y.
; CHECK: urem i64 %id, %y
; CHECK: br i1 {{.*}}, label %common, label %rare
; CHECK-DAG: @llvm.masked.store.v8i32
; CHECK-DAG: @llvm.masked.scatter.v8i32
  %column = urem i64 %id, %y
  %column.at = getelementptr i32, ptr %data, i64 %column
  store i32 %halves, ptr %column.at

; One atomic serves all lanes that share an address; otherwise lanes take turns.
; CHECK: atomicrmw add ptr %data
  atomicrmw add ptr %data, i32 %halves monotonic
; CHECK: @llvm.cttz
; CHECK: atomicrmw add ptr
  atomicrmw add ptr %indirect.at, i32 1 monotonic

; The fields of a record move together.
; CHECK: call <16 x i32> @llvm.masked.load{{.*}} splat (i1 true)
; CHECK-NOT: @llvm.masked.load
; CHECK: @llvm.masked.store.v16i32{{.*}} splat (i1 true))
; CHECK-NOT: call
; CHECK: ret void
  %second.at = getelementptr i8, ptr %consecutive.at, i64 4
  %first = load i32, ptr %consecutive.at
  %second = load float, ptr %second.at
  store i32 %first, ptr %second.at
  store float %second, ptr %consecutive.at
  ret void
}
