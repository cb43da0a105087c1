; RUN: spoke-lower -pass=share_group_variables -kind=nd_range %s | FileCheck %s

; Work-items read one variable, write another, and each have a twin of a third.
; CHECK: [[WRITTEN:@group_variable[.0-9]*]] = internal addrspace(3) global [1 x i64]
; CHECK-LABEL: @kernel
; CHECK-NOT: alloca {{i64|\[3 x ptr\]}}
; CHECK: [[TWIN:%[0-9]+]] = alloca float
; CHECK: call void @__spoke_begin_items
; CHECK: [[ID:%[0-9]+]] = call i64 @__spoke_local_id(i32 0)
; CHECK: %sum = add i64 [[ID]], 5
; CHECK: store i64 %sum, ptr addrspacecast (ptr addrspace(3) [[WRITTEN]] to ptr)
; CHECK: store float 1.0{{.*}}, ptr [[TWIN]]
; CHECK: call void @__spoke_end_items
; CHECK: load i64, ptr addrspacecast (ptr addrspace(3) [[WRITTEN]] to ptr)
define void @kernel(ptr %closure) {
  %read = alloca i64
  %written = alloca i64
  %own = alloca float
  %function = alloca [3 x ptr]
  call void @__spoke_group_scope()
  store i64 5, ptr %read
  %second = getelementptr i8, ptr %function, i64 8
  %third = getelementptr i8, ptr %function, i64 16
  store ptr %read, ptr %function
  store ptr %written, ptr %second
  store ptr %own, ptr %third

  call void @__spoke_begin_items(ptr %function)
  %id = call i64 @__spoke_item_id(i32 0)
  %from = load ptr, ptr %function
  %value = load i64, ptr %from
  %sum = add i64 %id, %value
  %to = load ptr, ptr %second
  store i64 %sum, ptr %to
  %marked = load ptr, ptr %third
  %twin = call ptr @__spoke_item_twin(ptr %marked)
  store float 1.0, ptr %twin
  call void @__spoke_end_items(ptr %function)

  %result = load i64, ptr %written
  store i64 %result, ptr %closure
  ret void
}

declare void @__spoke_group_scope()
declare void @__spoke_begin_items(ptr) convergent
declare void @__spoke_end_items(ptr) convergent
declare i64 @__spoke_item_id(i32)
declare ptr @__spoke_item_twin(ptr)
