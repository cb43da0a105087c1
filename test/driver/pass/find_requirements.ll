; Each kernel lists its aspects, imports and specialisation constants.
; RUN: spoke-embed host %s | FileCheck %s
; RUN: spoke-embed device %s | FileCheck %s --check-prefix DEVICE

; fp16 is 64, fp64 128 and atomic64 256. Moving a double needs no aspect.
; CHECK: @spoke.details = {{.*}} { i64 448, i32 0, i32 0, ptr null, ptr null }
; CHECK-SAME: { i64 0, i32 1, i32 1, ptr @spoke.positions
; CHECK: @spoke.imports = {{.*}} ptr @elsewhere }]
; CHECK: @spoke.constants = {{.*}} { ptr @id, i64 8 }]
; DEVICE: @spoke.constant.0 = external constant [8 x i8], align 8
; DEVICE: load double, ptr @spoke.constant.0

@id = constant double 1.0
@spelling = private constant [8 x i8] c"[T = k]\00"
declare ptr @__spoke_kernel(ptr, i64, i64, ptr, ptr)
declare ptr @__spoke_specialization_constant(ptr, i64, i64)
declare void @elsewhere(double) "spoke.external"

define internal void @helper(ptr %data) {
  %narrow = load half, ptr %data
  %wide = fpext half %narrow to double
  store atomic double %wide, ptr %data monotonic, align 8
  ret void
}

define internal void @computes(ptr %closure) {
  call void @helper(ptr %closure)
  ret void
}

define internal void @moves(ptr %closure) {
  %place = call ptr @__spoke_specialization_constant(ptr @id, i64 8, i64 8)
  %value = load double, ptr %place
  call void @elsewhere(double %value)
  ret void
}

define void @launch() {
  call ptr @__spoke_kernel(ptr @computes, i64 8, i64 8, ptr @spelling, ptr null)
  call ptr @__spoke_kernel(ptr @moves, i64 8, i64 8, ptr @spelling, ptr null)
  ret void
}
