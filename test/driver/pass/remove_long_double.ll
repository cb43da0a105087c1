; Math on long double constants is evaluated, and one operation on exact operands is done in double.
; RUN: grep -v 'store volatile double %inexact' %s | spoke-embed device - | FileCheck %s --implicit-check-not 'x86_fp80 '
; RUN: not spoke-embed host %s 2>&1 | FileCheck %s --check-prefix INEXACT

; CHECK-LABEL: @spoke_kernel_0(
; CHECK: store volatile double 0x3FE62E42FEFA39EF
; CHECK: fmul double %{{.*}}, 2.000000e+00
; INEXACT: cannot use long double
define internal void @entry(ptr %closure) {
  %log = call x86_fp80 @logl(x86_fp80 0xK40008000000000000000)
  %constant = fptrunc x86_fp80 %log to double
  store volatile double %constant, ptr %closure
  %x = load volatile float, ptr %closure
  %wide = fpext float %x to x86_fp80
  %root = call x86_fp80 @llvm.sqrt.f80(x86_fp80 0xK40018000000000000000)
  %twice = fmul x86_fp80 %wide, %root
  %exact = fptrunc x86_fp80 %twice to float
  store volatile float %exact, ptr %closure
  %scaled = fmul x86_fp80 %wide, %log
  %inexact = fptrunc x86_fp80 %scaled to double
  store volatile double %inexact, ptr %closure
  ret void
}
declare x86_fp80 @logl(x86_fp80)

@spelling = private constant [8 x i8] c"[T = k]\00"
declare ptr @__spoke_kernel(ptr, i64, i64, ptr, ptr)

define ptr @launch() {
  %kernel = call ptr @__spoke_kernel(ptr @entry, i64 16, i64 8, ptr @spelling, ptr null)
  ret ptr %kernel
}
