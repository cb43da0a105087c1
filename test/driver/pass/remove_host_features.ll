; RUN: spoke-embed device %s > %t
; RUN: FileCheck %s < %t
; RUN: not grep -E 'invoke|landingpad|personality|optnone|noinline|ssp|sanitize|target-cpu|ubsan|asan|instrprof|strictfp|constrained' %t

; CHECK-DAG: c"a.cpp:12: assertion 'x > 0' failed\00"
; CHECK-DAG: c"abort() was called\00"
; CHECK-DAG: c"the standard library would have thrown std::out_of_range\00"
@condition = private constant [6 x i8] c"x > 0\00"
@file = private constant [6 x i8] c"a.cpp\00"
@check_data = private global i32 0

; CHECK-LABEL: @spoke_kernel_0(
; CHECK: call void @checked(
define internal void @entry(ptr %closure) #0 personality ptr @__gxx_personality_v0 {
  call void @llvm.instrprof.increment(ptr @file, i64 0, i32 1, i32 0)
  invoke void @checked(ptr %closure, i1 true) to label %next unwind label %cleanup
next:
  call void @failing(i32 0)
  call float @strict(float 1.0, i32 1)
  ret void
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; A check that does not recover must not become an assumption.
; CHECK-LABEL: define {{.*}} @checked(
; CHECK-NOT: unreachable
; CHECK: call i32 (ptr, ...) @printf(ptr %{{.*}}, i32 5)
; CHECK-NEXT: ret void
define void @checked(ptr %format, i1 %passes) #0 {
  br i1 %passes, label %passed, label %handler, !nosanitize !{}
handler:
  call void @__ubsan_handle_add_overflow_abort(ptr @check_data)
  unreachable
passed:
  call i32 (i32, ptr, ...) @__printf_chk(i32 1, ptr %format, i32 5)
  ret void
}

; CHECK-LABEL: define {{.*}} @failing(
; CHECK-COUNT-3: call void @__spoke_fail(
define void @failing(i32 %how) {
  switch i32 %how, label %asserts [i32 1, label %aborts
                                   i32 2, label %throws]
asserts:
  call void @__asan_handle_no_return()
  call void @__assert_fail(ptr @condition, ptr @file, i32 12, ptr null)
  unreachable
aborts:
  call void @abort()
  unreachable
throws:
  call void @_ZSt20__throw_out_of_rangePKc(ptr null)
  unreachable
}

; CHECK-LABEL: define {{.*}} @strict(
; CHECK-NEXT: sitofp i32
; CHECK-NEXT: fadd float
; CHECK-NEXT: fcmp olt float
; CHECK-NEXT: call float @llvm.sqrt.f32(
define float @strict(float %x, i32 %n) strictfp {
  %y = call float @llvm.experimental.constrained.sitofp.f32.i32(i32 %n, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %less = call i1 @llvm.experimental.constrained.fcmps.f32(float %x, float %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %root = call float @llvm.experimental.constrained.sqrt.f32(float %sum, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %root
}

declare i32 @__gxx_personality_v0(...)
declare i32 @__printf_chk(i32, ptr, ...)
declare void @__asan_handle_no_return()
declare void @__assert_fail(ptr, ptr, i32, ptr)
declare void @__ubsan_handle_add_overflow_abort(ptr)
declare void @_ZSt20__throw_out_of_rangePKc(ptr)
declare void @abort()

attributes #0 = { noinline optnone sspstrong sanitize_address "target-cpu"="skylake-avx512" }

@spelling = private constant [8 x i8] c"[T = k]\00"
declare ptr @__spoke_kernel(ptr, i64, i64, ptr, ptr)

define ptr @launch() {
  %kernel = call ptr @__spoke_kernel(ptr @entry, i64 16, i64 8, ptr @spelling, ptr null)
  ret ptr %kernel
}
