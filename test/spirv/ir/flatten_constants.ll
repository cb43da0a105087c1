; RUN: spoke-lower -arch spirv -pass flatten_constants %s | FileCheck %s 

; CHECK: @number = constant [1 x i64] [i64 513]
; CHECK: @table = constant [3 x i64] [i64 7, i64 0, i64 0]
; CHECK: [[COPY:%.*]] = alloca [3 x i64]
; CHECK: memcpy{{.*}} [[COPY]], {{.*}} @table
; CHECK: store ptr @number
; CHECK: store ptr [[COPY]], ptr %closure
@number = constant [2 x i8] [i8 1, i8 2]
@table = constant { i32, ptr } { i32 7, ptr @number }
define void @kernel(ptr %closure) {
  store ptr @table, ptr %closure
  ret void
}
