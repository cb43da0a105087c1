; RUN: spoke-lower -pass=inline_calls %s | FileCheck %s --implicit-check-not=alloca --implicit-check-not=@apply
; RUN: sed 's/;recursive//' %s | not spoke-lower -pass=inline_calls 2>&1 | FileCheck %s --check-prefix=RECURSIVE

; A constant function pointer is followed; a math built-in is left for the target.
; CHECK-LABEL: define void @kernel
; CHECK: [[ROOT:%.*]] = call float @__spoke_math_rsqrt_f32
; CHECK: store float [[ROOT]], ptr %closure
; A collective may be passed an undefined value.
; CHECK: call i32 @__spoke_shuffle_i32(i32 undef, i32 0)
; RECURSIVE: it calls root, which is recursive

define internal float @__spoke_math_rsqrt_f32(float %x) {
  ret float %x
}

define internal float @root(float %x) noinline {
  ;recursive call float @root(float %x)
  %y = call float @__spoke_math_rsqrt_f32(float %x)
  ret float %y
}

define internal float @apply(ptr %function, float %x) {
  %slot = alloca ptr
  store ptr %function, ptr %slot
  %callee = load ptr, ptr %slot
  %y = call float %callee(float %x)
  ret float %y
}

define void @kernel(ptr %closure) {
  %x = load float, ptr %closure
  %y = call float @apply(ptr @root, float %x)
  store float %y, ptr %closure
  call i32 @__spoke_shuffle_i32(i32 noundef undef, i32 noundef 0)
  ret void
}

declare i32 @__spoke_shuffle_i32(i32 noundef, i32 noundef)
