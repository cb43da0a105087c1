; RUN: spoke-lower -pass=provide_group_variables %s | FileCheck %s

; A function has one variable however often it is called, unless it is always inlined.
; CHECK: define void @kernel
; CHECK-NEXT: call ptr @plain()
; CHECK-NEXT: call ptr @plain()
; CHECK-NEXT: store i32 1, ptr addrspacecast (ptr addrspace(3) @[[FIRST:[a-z_.0-9]+]] to
; CHECK-NOT: @[[FIRST]] to
; CHECK: store i32 2, ptr addrspacecast (ptr addrspace(3) @group_variable
; CHECK-NOT: call ptr @__spoke_group_variable
define void @kernel(ptr %closure) {
  %a = call ptr @plain()
  %b = call ptr @plain()
  %c = call ptr @inlined()
  store i32 1, ptr %c
  %d = call ptr @inlined()
  store i32 2, ptr %d
  ret void
}

define ptr @plain() {
  %memory = call ptr @inlined()
  ret ptr %memory
}

define ptr @inlined() alwaysinline {
  %memory = call ptr @__spoke_group_variable(i64 40, i64 4)
  ret ptr %memory
}

declare ptr @__spoke_group_variable(i64, i64)
