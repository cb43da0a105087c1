; A constant function pointer is followed, dead code is forgiven, and math built-ins stay calls.
; RUN: spoke-embed device %s | FileCheck %s --implicit-check-not undefined --implicit-check-not @twice

; A virtual table keeps its offsets alone.
; CHECK: @_ZTV5shape = {{.*}} [ptr inttoptr (i64 8 to ptr), ptr null]
@_ZTV5shape = constant { [2 x ptr] } { [2 x ptr] [ptr inttoptr (i64 8 to ptr), ptr @undefined] }

; CHECK-LABEL: @spoke_kernel_0(
; CHECK: %[[SUM:.*]] = fadd float
; CHECK: call float @__spoke_math_native_sin(float %[[SUM]])
define internal void @entry(ptr %closure) {
  %x = load float, ptr %closure
  %y = call float @apply(ptr @twice, float %x, i1 false)
  %z = call float @__spoke_math_native_sin(float %y)
  store volatile float %z, ptr %closure
  store volatile ptr @_ZTV5shape, ptr %closure
  ret void
}

define float @apply(ptr %function, float %x, i1 %logs) {
  %slot = alloca ptr
  store ptr %function, ptr %slot
  br i1 %logs, label %log, label %call
log:
  call void @undefined()
  br label %call
call:
  %loaded = load ptr, ptr %slot
  %result = call float %loaded(float %x)
  ret float %result
}
define float @twice(float %x) {
  %sum = fadd float %x, %x
  ret float %sum
}
define linkonce_odr float @__spoke_math_native_sin(float %x) {
  ret float %x
}
declare void @undefined()

@spelling = private constant [8 x i8] c"[T = k]\00"
declare ptr @__spoke_kernel(ptr, i64, i64, ptr, ptr)

define ptr @launch() {
  %kernel = call ptr @__spoke_kernel(ptr @entry, i64 16, i64 8, ptr @spelling, ptr null)
  ret ptr %kernel
}
