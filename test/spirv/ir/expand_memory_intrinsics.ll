; RUN: spoke-lower -arch spirv -pass expand_memory_intrinsics %s | FileCheck %s --implicit-check-not "call void"

; CHECK-COUNT-2: load i32
; CHECK-COUNT-2: store i32
; CHECK: icmp ne i64
; CHECK: store i8 9
define void @kernel(ptr %to, ptr %from, i64 %length) {
  call void @llvm.memmove(ptr align 8 %to, ptr align 4 %from, i64 8, i1 false)
  call void @llvm.memset(ptr align 8 %to, i8 9, i64 %length, i1 false)
  ret void
}
