; RUN: spoke-lower -arch spirv -pass expand_intrinsics %s | FileCheck %s --implicit-check-not " call "

; CHECK: mul i128
; CHECK: shl i32 %y, 5
; CHECK: lshr i32 %y, 27
; CHECK: store i32 2147483647
; CHECK: store i24 197121
; CHECK: [[IS_LESS:%.*]] = icmp ult i64 %x, 7
; CHECK: select i1 [[IS_LESS]], i64 %x, i64 7
define void @kernel(ptr %out, i64 %x, i32 %y, i1 %fact) {
  call void @llvm.assume(i1 %fact)
  %product = call { i64, i1 } @llvm.umul.with.overflow(i64 %x, i64 %x)
  %rotated = call i32 @llvm.fshl(i32 %y, i32 %y, i32 37)
  %sum = call i32 @llvm.sadd.sat(i32 2147483640, i32 9)
  store i32 %sum, ptr %out
  %larger = call i24 @llvm.smax(i24 197121, i24 -1)
  store i24 %larger, ptr %out
  %smaller = call i64 @llvm.umin(i64 %x, i64 7)
  ret void
}
