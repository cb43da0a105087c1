; RUN: spoke-lower -pass=resolve_address_spaces %s | FileCheck %s
; RUN: spoke-lower -arch sm_90 -kind nd_range -assembly %s | FileCheck %s --check-prefix PTX
; RUN: spoke-lower -arch spirv -kind nd_range -assembly %s | spirv-val -

; PTX: isspacep.shared
define void @kernel(ptr %closure) {
  %mine = alloca [4 x i32]
  %out = load ptr, ptr %closure
  %local = call ptr @__spoke_local_memory()
; CHECK: store volatile i8 0, ptr %out
  %captured = call i1 @__spoke_is_private(ptr %out)
  %a = zext i1 %captured to i8
  store volatile i8 %a, ptr %out
; CHECK: store volatile i8 1, ptr %out
  %element = getelementptr i8, ptr %local, i64 8
  %shared = call i1 @__spoke_is_local(ptr %element)
  %b = zext i1 %shared to i8
  store volatile i8 %b, ptr %out

; Once its address is in memory, any pointer that is loaded may point into the array.
  store volatile ptr %mine, ptr %local
  %unknown = load volatile ptr, ptr %local
; CHECK: ptrtoint ptr %mine
; CHECK: icmp ult i64 {{.*}}, 16
; CHECK-NOT: ptrtoint
; CHECK: call i1 @__spoke_is_local(ptr %unknown)
  %private = call i1 @__spoke_is_private(ptr %unknown)
  %c = zext i1 %private to i8
  store volatile i8 %c, ptr %out
  %maybe = call i1 @__spoke_is_local(ptr %unknown)
  %d = zext i1 %maybe to i8
  store volatile i8 %d, ptr %out
  ret void
}

declare ptr @__spoke_local_memory()
declare i1 @__spoke_is_private(ptr)
declare i1 @__spoke_is_local(ptr)
