; RUN: spoke-lower -pass=assume_facts -known=24,4,7 -pointers=0ia,8iw,16 %s | FileCheck %s --check-prefixes=CHECK,CHANGING
; RUN: spoke-lower -pass=assume_facts -known=24,4,7 -pointers=0ia,8iw,16 -arch=sm_90 %s | FileCheck %s --check-prefixes=CHECK,CONSTANT
; RUN: sed 's/;INDIRECT//' %s | spoke-lower -pass=assume_facts -known=24,4,7 -pointers=0ia,8iw,16 -arch=sm_90 | FileCheck %s --check-prefixes=CHECK,CHANGING
; RUN: sed 's/;FENCE//' %s | spoke-lower -pass=assume_facts -known=24,4,7 -pointers=0ia,8iw,16 -arch=sm_90 | FileCheck %s --check-prefixes=CHECK,CHANGING

; With [[intel::kernel_args_restrict]], the general code has the scopes too.
; RUN: sed '/^define/s/ {/ "spoke.restrict" {/' %s | spoke-lower -pass=assume_facts -arch=sm_90 | FileCheck %s --check-prefix=PROMISED
; PROMISED: %x = load i32, ptr %in, align 4, !invariant.load !{{[0-9]+}}, !alias.scope !{{[0-9]+}}, !noalias
; PROMISED: store i32 %count, ptr %out, align 4, !alias.scope !{{[0-9]+}}, !noalias
; PROMISED: %y = load i32, ptr %loaded, align 4{{$}}
; PROMISED: %z = load i32, ptr %either, align 4{{$}}

; CHECK: %in = load ptr, ptr %closure, align 8, !align
; CHECK: %out = load ptr, ptr %out.field, align 8{{$}}
; CHECK: %wider = load i64
; CHANGING: %x = load i32, ptr %in, align 4, !alias.scope ![[IN:[0-9]+]], !noalias ![[OUT:[0-9]+]]
; CONSTANT: %x = load i32, ptr %in, align 4, !invariant.load !{{[0-9]+}}, !alias.scope ![[IN:[0-9]+]], !noalias ![[OUT:[0-9]+]]
; CHECK: store i32 7, ptr %out, align 4, !alias.scope ![[OUT]], !noalias ![[IN]]
; CHECK: %loaded = load ptr, ptr %table, align 8, !noalias
; CHECK: %y = load i32, ptr %loaded, align 4{{$}}
; CHECK: %z = load i32, ptr %either, align 4{{$}}
define void @kernel(ptr %closure) {
  %in = load ptr, ptr %closure
  %out.field = getelementptr i8, ptr %closure, i64 8
  %out = load ptr, ptr %out.field
  %table.field = getelementptr i8, ptr %closure, i64 16
  %table = load ptr, ptr %table.field
  %count.field = getelementptr i8, ptr %closure, i64 24
  %count = load i32, ptr %count.field
  %wider = load i64, ptr %count.field
  %x = load i32, ptr %in
  store i32 %count, ptr %out
  %loaded = load ptr, ptr %table
  %y = load i32, ptr %loaded
  ;INDIRECT store i32 0, ptr %loaded
  ;FENCE fence acquire
  %is_zero = icmp eq i32 %x, 0
  %either = select i1 %is_zero, ptr %in, ptr %out
  %z = load i32, ptr %either
  ret void
}
