; RUN: spoke-lower -pass=emulate_collectives -kind=nd_range -sub-group-size=8 %s | FileCheck %s

; CHECK: store i32 %value
; CHECK: and i32 %source, 7
; CHECK: call void @__spoke_barrier(i32 1)
; CHECK: [[OTHER:%.*]] = load i32
; CHECK-NEXT: call void @__spoke_barrier(i32 1)
; CHECK-NEXT: ret i32 [[OTHER]]
define i32 @kernel(i32 %value, i32 %source) "spoke-width"="1" {
  %other = call i32 @__spoke_shuffle_i32(i32 %value, i32 %source)
  ret i32 %other
}

declare i32 @__spoke_shuffle_i32(i32, i32)
