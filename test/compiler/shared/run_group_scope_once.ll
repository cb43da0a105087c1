; RUN: spoke-lower -pass=run_group_scope_once -kind=nd_range %s | FileCheck %s --implicit-check-not=@__spoke_barrier

; The first stretch has no effects, so it costs nothing. The leader runs the second, and passes on
; the one value that the launch does not fix. Nothing follows the last pair, so no barrier does.
; CHECK: [[SLOT:@group_variable[.0-9]*]] = internal addrspace(3) global
; CHECK-NOT: addrspace(3) global
; CHECK-LABEL: @kernel
; CHECK: call void @first(i32 %captured)
; CHECK-NEXT: call void @__spoke_barrier(i32 2)
; CHECK-NEXT: br i1 %{{.*}}, label %[[LEADER:.*]], label %[[JOIN:.*]]
; CHECK: [[JOIN]]:
; CHECK-NEXT: call void @__spoke_barrier(i32 2)
; CHECK-NEXT: [[TICKET:%.*]] = load i32, ptr addrspacecast (ptr addrspace(3) [[SLOT]] to ptr)
; CHECK-NEXT: call void @second(i32 [[TICKET]], i32 %doubled)
; CHECK-NEXT: ret void
; CHECK: [[LEADER]]:
; CHECK-NEXT: [[TAKEN:%.*]] = call i32 @take_ticket()
; CHECK-NEXT: store i32 [[TAKEN]], ptr addrspacecast (ptr addrspace(3) [[SLOT]] to ptr)
; CHECK: declare void @__spoke_barrier
define void @kernel(ptr %closure) {
  call void @__spoke_group_scope()
  %captured = load i32, ptr %closure
  br label %items
items:
  call void @__spoke_begin_items(ptr null)
  call void @first(i32 %captured)
  call void @__spoke_end_items(ptr null)
  br label %between
between:
  %ticket = call i32 @take_ticket()
  %doubled = shl i32 %captured, 1
  br label %more_items
more_items:
  call void @__spoke_begin_items(ptr null)
  call void @second(i32 %ticket, i32 %doubled)
  call void @__spoke_end_items(ptr null)
  br label %last
last:
  ret void
}

declare void @__spoke_group_scope()
declare void @__spoke_begin_items(ptr) convergent
declare void @__spoke_end_items(ptr) convergent
declare void @first(i32)
declare void @second(i32, i32)
declare i32 @take_ticket()
