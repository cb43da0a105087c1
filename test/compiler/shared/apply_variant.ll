; RUN: spoke-lower -pass=apply_variant -kind=nd_range -local-size=64 -small-indices %s | FileCheck %s --check-prefixes=CHECK,KNOWN
; RUN: spoke-lower -pass=apply_variant -kind=nd_range %s | FileCheck %s --check-prefixes=CHECK,UNKNOWN

; CHECK: @kernel(ptr noalias noundef align 8 dereferenceable(64) %closure)
; KNOWN: %id = call range(i64 0, 2147418112) i64 @__spoke_global_id
; UNKNOWN: %id = call range(i64 0, -2) i64 @__spoke_global_id
; KNOWN: call void @use(i64 %id, i64 0, i64 64)
; UNKNOWN: call void @use(i64 %id, i64 0, i64 %size)
define void @kernel(ptr %closure) {
  %id = call i64 @__spoke_global_id(i32 0)
  %unused_axis = call i64 @__spoke_global_id(i32 1)
  %size = call i64 @__spoke_local_size(i32 0)
  call void @use(i64 %id, i64 %unused_axis, i64 %size)
  ret void
}

declare i64 @__spoke_global_id(i32)
declare i64 @__spoke_local_size(i32)
declare void @use(i64, i64, i64)
