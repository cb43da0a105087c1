; A kernel gets a descriptor, and its image registers itself.
; RUN: spoke-embed host %s | FileCheck %s --implicit-check-not __spoke_kernel --implicit-check-not @entry

; CHECK: @spoke.image = {{.*}} { i32 2, i32 1, ptr @spoke.kernels, ptr @spoke.bitcode, i64 [[SIZE:[0-9]+]], [2 x i64] [i64
; CHECK: @spoke.symbol = {{.*}} c"spoke_kernel_0\00"
; CHECK: @spoke.source_name = {{.*}} c"k\00"
; CHECK: @spoke.kernels = {{.*}} { ptr @spoke.image, ptr @spoke.symbol, ptr @spoke.source_name, i32 16, i32 8, i32 0, [3 x i32] zeroinitializer }
; CHECK: @spoke.bitcode = private constant [[[SIZE]] x i8] c"BC\C0\DE
; CHECK: @llvm.global_ctors = {{.*}} i32 100, ptr @spoke.load
; CHECK: @llvm.global_dtors = {{.*}} i32 100, ptr @spoke.unload
; CHECK: ret ptr @spoke.kernels
; CHECK: call void @__spoke_register_image(ptr @spoke.image)
; CHECK: call void @__spoke_unregister_image(ptr @spoke.image)

define internal void @entry(ptr %closure) {
  ret void
}

@spelling = private constant [8 x i8] c"[T = k]\00"
declare ptr @__spoke_kernel(ptr, i64, i64, ptr, ptr)

define ptr @launch() {
  %kernel = call ptr @__spoke_kernel(ptr @entry, i64 16, i64 8, ptr @spelling, ptr null)
  ret ptr %kernel
}
