; RUN: spoke-lower -arch spirv -pass lower_printf -lacks fp64 %s | FileCheck %s 
; RUN: sed 's/%5zu/%*zu/' %s | not spoke-lower -arch spirv 2>&1 | FileCheck %s --check-prefix STAR

; CHECK: addrspace(2) constant {{.*}} c"%ld %5lu %%l %f %s\00"
; CHECK: @spirv.opencl.184.i32(ptr addrspace(2) @format, i64 1, i64 2, float 5.0{{.*}}, ptr addrspace(2) @text)
; STAR: Write the number in the format
@given = constant [21 x i8] c"%lld %5zu %%l %lf %s\00"
@word = constant [3 x i8] c"ab\00"
define void @kernel(ptr %closure) {
  call i32 (ptr, ...) @printf(ptr @given, i64 1, i64 2, double 0.5, ptr @word)
  ret void
}
declare i32 @printf(ptr, ...)
