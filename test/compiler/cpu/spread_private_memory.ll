; RUN: spoke-lower -pass=spread_private_memory %s | FileCheck %s

; CHECK-DAG: %words = alloca [512 x i8]
; CHECK-DAG: %mixed = alloca [512 x i8]
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="16" {
; One size of access: lanes are 4 bytes apart, and elements 16 lanes.
; CHECK: mul i64 %lane, 4
  %words = alloca [8 x i32], align 16
; Two sizes: lanes are whole arrays apart.
; CHECK: mul i64 %lane, 32
  %mixed = alloca [8 x i32], align 16
; CHECK: [[OFFSET:%.*]] = mul i64 %x, 4
; CHECK: mul i64 [[OFFSET]], 16
  %word = getelementptr i32, ptr %words, i64 %x
  store i32 1, ptr %word
  store i32 1, ptr %mixed
  store i8 1, ptr %mixed
  ret void
}
