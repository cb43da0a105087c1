; Errors are found without source locations too, and recursion through a pointer ends the search.
; opt stops at the first error, so each run leaves out the culprits before it.
; RUN: not spoke-embed host %s 2>&1 | FileCheck %s --check-prefix VARIABLE
; RUN: grep -v 'volatile ptr @table' %s | not spoke-embed host - 2>&1 | FileCheck %s --check-prefix POINTER
; RUN: grep -v 'volatile ptr' %s | not spoke-embed host - 2>&1 | FileCheck %s --check-prefix MUTUAL
; RUN: grep -v 'volatile ptr\|call void @ping' %s | not spoke-embed host - 2>&1 | FileCheck %s --check-prefix ENDLESS

@counter = global i32 0
@table = constant [1 x ptr] [ptr @counter]

; VARIABLE: cannot use the variable 'counter'
; VARIABLE-NEXT: in the kernel 'k'
; POINTER: cannot keep a pointer to the function 'ping'
; MUTUAL: cannot use recursion, as 'ping' does
; ENDLESS: cannot keep a pointer to the function 'apply'
define internal void @entry(ptr %closure) {
  store volatile ptr @table, ptr %closure
  store volatile ptr @ping, ptr %closure
  call void @ping()
  call void @apply(ptr @apply)
  ret void
}
define void @ping() {
  call void @pong()
  ret void
}
define void @pong() {
  call void @ping()
  ret void
}
define void @apply(ptr %function) {
  call void %function(ptr %function)
  ret void
}

@spelling = private constant [8 x i8] c"[T = k]\00"
declare ptr @__spoke_kernel(ptr, i64, i64, ptr, ptr)

define ptr @launch() {
  %kernel = call ptr @__spoke_kernel(ptr @entry, i64 16, i64 8, ptr @spelling, ptr null)
  ret ptr %kernel
}
