; RUN: spoke-lower -arch sm_90 -pass expand_math_intrinsics %s | FileCheck %s

define void @kernel(<2 x float> %pair, half %small, double %x, i32 %n) {
; CHECK-COUNT-2: call float @sinf(
  call <2 x float> @llvm.sin(<2 x float> %pair)
; CHECK: fpext half %small to float
; CHECK: call float @fmodf(
; CHECK: fptrunc float %{{.*}} to half
  frem half %small, %small
; CHECK: call double @frexp(double %x, ptr [[EXPONENT:%.*]])
; CHECK: load i32, ptr [[EXPONENT]]
  call { double, i32 } @llvm.frexp.f64.i32(double %x)
; CHECK: [[SQUARE:%.*]] = fmul double %x, %x
; CHECK: [[POWER:%.*]] = fmul double 1.0{{.*}}, [[SQUARE]]
; CHECK: fdiv double 1.0{{.*}}, [[POWER]]
  call double @llvm.powi.f64.i32(double %x, i32 -2)
; CHECK: sitofp i32 %n to double
; CHECK: call double @pow(
  call double @llvm.powi.f64.i32(double %x, i32 %n)
; CHECK: @llvm.round.f64(double %x)
; CHECK: fptosi double %{{.*}} to i64
  call i64 @lround(double %x)
; CHECK: @llvm.sqrt.f64
  call double @llvm.sqrt(double %x)
  ret void
}

declare i64 @lround(double)
