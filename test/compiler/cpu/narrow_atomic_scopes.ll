; RUN: spoke-lower -pass=narrow_atomic_scopes %s | FileCheck %s

define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) {
  %bin = getelementptr i32, ptr %local, i64 %x
; CHECK: atomicrmw add ptr %bin, i32 1 syncscope("singlethread") monotonic
  atomicrmw add ptr %bin, i32 1 syncscope("device") monotonic
  %global = load ptr, ptr %closure
; CHECK: atomicrmw add ptr %global, i32 1 monotonic
  atomicrmw add ptr %global, i32 1 syncscope("workgroup") monotonic
; CHECK: fence syncscope("singlethread") seq_cst
  fence syncscope("workgroup") seq_cst
; CHECK: fence seq_cst
  fence syncscope("device") seq_cst
  ret void
}
