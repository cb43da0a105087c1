; RUN: spoke-lower -arch sm_90 -assembly %s | FileCheck %s --implicit-check-not=.local

; A private array that only holds a copy of a constant is read from the constant, in global memory.
; CHECK: ld.global{{.*}}.b64
@values = internal constant [4 x i64] [i64 3, i64 1, i64 4, i64 1]

define void @kernel(ptr %closure) {
  %copy = alloca [4 x i64]
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 @values, i64 32, i1 false)
  %id = call i64 @__spoke_global_id(i32 0)
  %at = getelementptr i64, ptr %copy, i64 %id
  %value = load i64, ptr %at
  %out = load ptr, ptr %closure
  store i64 %value, ptr %out
  ret void
}

declare i64 @__spoke_global_id(i32)
