; The image holds what the entry reaches on a device, and is not optimised.
; RUN: spoke-embed device %s | FileCheck %s --implicit-check-not host_only

; CHECK: target triple = "x86_64-pc-linux-gnu"
target triple = "x86_64-pc-linux-gnu"

; CHECK: internal constant [1 x ptr] [ptr @[[INNER:[0-9]+]]]
; CHECK: @[[INNER]] = internal constant i32 7
@outer = constant [1 x ptr] [ptr @inner]
@inner = linkonce_odr constant i32 7
@other_name = alias void (ptr), ptr @helper

; CHECK: define {{.*}}void @spoke_kernel_0(
; CHECK: call void @helper(ptr @
; CHECK: call i64 @spoke.strlen(
; CHECK: call float @sinf(
; CHECK: call float @user.cosf(
; CHECK: call float @__spoke_math_native_sin(
define internal void @entry(ptr %closure) {
  %on_device = call i1 @__spoke_on_device()
  %on_host = xor i1 %on_device, true
  br i1 %on_host, label %host, label %both
host:
  call void @host_only()
  br label %both
both:
  call void @other_name(ptr @outer)
  call i64 @strlen(ptr %closure)
  call float @sinf(float 1.0)
  call float @cosf(float 1.0)
  call float @__spoke_math_native_sin(float 1.0)
  ret void
}

; CHECK-DAG: define internal void @helper(
; CHECK-DAG: define internal {{.*}}i64 @spoke.strlen(
; CHECK-DAG: declare float @sinf(
; CHECK-DAG: define internal float @user.cosf(
; CHECK-DAG: define internal float @__spoke_math_native_sin(
define void @helper(ptr %table) {
  ret void
}
define float @cosf(float %x) {
  ret float %x
}
define linkonce_odr float @__spoke_math_native_sin(float %x) {
  ret float %x
}
define linkonce_odr i1 @__spoke_on_device() {
  ret i1 false
}
declare void @host_only()
declare i64 @strlen(ptr)
declare float @sinf(float)

@spelling = private constant [8 x i8] c"[T = k]\00"
declare ptr @__spoke_kernel(ptr, i64, i64, ptr, ptr)

define ptr @launch() {
  %kernel = call ptr @__spoke_kernel(ptr @entry, i64 16, i64 8, ptr @spelling, ptr null)
  ret ptr %kernel
}
