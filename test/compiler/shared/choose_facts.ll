; RUN: spoke-lower -pass=choose_facts -kind=nd_range -wanted %s | FileCheck %s --match-full-lines
; RUN: sed 's/;SCALED//' %s | spoke-lower -pass=choose_facts -wanted | FileCheck %s --check-prefix=FOLDS
; RUN: sed 's/;LOADED//' %s | spoke-lower -pass=choose_facts -wanted | FileCheck %s --match-full-lines
; RUN: sed 's/;LOADED//; s/;STORED//' %s | spoke-lower -pass=choose_facts -wanted | FileCheck %s --check-prefix=FOLDS
; RUN: sed 's/;LOADED//' %s | spoke-lower -pass=choose_facts -arch=spirv -wanted | FileCheck %s --check-prefix=DRIVER
; RUN: sed 's/fmul/fmul contract/' %s | spoke-lower -pass=choose_facts -wanted | FileCheck %s --check-prefix=FAST
; RUN: sed 's/;ESCAPES//' %s | spoke-lower -pass=choose_facts -wanted | FileCheck %s --check-prefix=CHANGES
; RUN: sed 's/ mul / add /' %s | spoke-lower -pass=choose_facts -wanted | FileCheck %s --check-prefix=NO-GAIN

; The stride comes first. The number at 28 is only data.
; CHECK:      value at 16, 8 bytes, roles 18
; CHECK-NEXT: value at 24, 4 bytes, roles 0
; CHECK-NEXT: pointer at 0, 8 bytes, roles 0
; CHECK-NEXT: pointer at 8, 8 bytes, roles 4
; CHECK-EMPTY:
; FOLDS: not specialised: an operand of inexact math
; DRIVER: not specialised: the driver
; FAST: not specialised: with fast-math
; CHANGES: not specialised: it may change
; NO-GAIN: not specialised: no fact
define void @kernel(ptr %closure) {
  %in = load ptr, ptr %closure
  %out.field = getelementptr i8, ptr %closure, i64 8
  %out = load ptr, ptr %out.field
  %stride.field = getelementptr i8, ptr %closure, i64 16
  %stride = load i64, ptr %stride.field
  %first.field = getelementptr i8, ptr %closure, i64 24
  %first = load i32, ptr %first.field
  %scale.field = getelementptr i8, ptr %closure, i64 28
  %scale = load i32, ptr %scale.field
  ;ESCAPES store ptr %closure, ptr %out
  ;STORED store float 1.0, ptr %in
  %from = getelementptr float, ptr %in, i32 %first
  %x = load float, ptr %from
  %factor = sitofp i32 %scale to float
  %y = fmul float %x, %factor
  ;SCALED %of.scale = call float @erff(float %factor)
  ;LOADED %of.data = call float @erff(float %y)
  %id = call i64 @__spoke_global_id(i32 0)
  %index = mul i64 %id, %stride
  %local = call ptr @__spoke_local_memory()
  %cell = getelementptr float, ptr %local, i64 %index
  store float %y, ptr %cell
  store float %y, ptr %out
  ret void
}

declare i64 @__spoke_global_id(i32)
declare ptr @__spoke_local_memory()
declare float @erff(float)
