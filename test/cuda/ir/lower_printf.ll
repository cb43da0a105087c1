; RUN: spoke-lower -arch sm_90 -pass lower_printf %s | FileCheck %s

@plain = internal constant [3 x i8] c"hi\00"
@sizes = internal constant [16 x i8] c"%d %5zu %%z %f\0A\00"
; CHECK: @format = {{.*}} c"%d %5lu %%z %f\0A\00"

; CHECK: %printf_arguments = alloca { i32, i64, double }, align 8
; CHECK: call i32 @vprintf(ptr @plain, ptr null)
; CHECK: store i32 1
; CHECK: store i64 2
; CHECK: store double 3.0
; CHECK: call i32 @vprintf(ptr @format, ptr %printf_arguments)
define void @kernel(ptr %closure) {
  call i32 (ptr, ...) @printf(ptr @plain)
  call i32 (ptr, ...) @printf(ptr @sizes, i32 1, i64 2, double 3.0)
  ret void
}

declare i32 @printf(ptr, ...)
