; RUN: spoke-lower -arch spirv -pass legalize_integers %s | FileCheck %s --implicit-check-not i24 --implicit-check-not " i128"

; CHECK: load i16
; CHECK: load i8
; CHECK: store i16
; CHECK: store i8
; UMul_hi is 203.
; CHECK: [[HIGH:%.*]] = call i64 @spirv.opencl.203.i64(i64 %x, i64 %x)
; CHECK: store i64 [[HIGH]]
define void @kernel(ptr %out, i64 %x) {
  %odd = load i24, ptr %out
  %next = add i24 %odd, 1
  store i24 %next, ptr %out
  %wide = zext i64 %x to i128
  %square = mul i128 %wide, %wide
  %shifted = lshr i128 %square, 64
  %high = trunc i128 %shifted to i64
  store i64 %high, ptr %out
  ret void
}
