; RUN: spoke-lower -arch sm_90 -pass build_entry -dimensions 2 %s | FileCheck %s
; RUN: spoke-lower -arch sm_90 -pass build_entry -kind nd_range -dimensions 2 -local-size 16,8 %s | FileCheck %s --check-prefix GROUP -DBOUND='reqntid"="16,8,1'
; RUN: spoke-lower -arch sm_90 -pass build_entry -kind nd_range -dimensions 3 -local-size 2,3,100 %s | FileCheck %s --check-prefix GROUP -DBOUND='reqntid"="2,300,1'
; RUN: spoke-lower -arch sm_90 -pass build_entry -kind nd_range %s | FileCheck %s --check-prefix GROUP -DBOUND='maxntid"="1024'
; RUN: spoke-lower -arch sm_90 -assembly %s | FileCheck %s --check-prefix PTX --implicit-check-not .local
; RUN: sed 's/^;written//' %s | spoke-lower -arch sm_90 -pass build_entry | FileCheck %s --check-prefix WRITTEN

; CHECK: define ptx_kernel void @spoke_kernel({{.*}} "nvvm.grid_constant" %frame, ptr byval([64 x i8]) align 8 "nvvm.grid_constant" %closure)
; CHECK: @__spoke_global_id(i32 0)
; CHECK: @__spoke_global_size(i32 1)
; CHECK: br i1 {{.*}}, label %body, label %outside
; CHECK: load ptr addrspace(1), ptr %closure
; CHECK: "nvvm.maxntid"="256"
; GROUP-NOT: outside
; GROUP: "nvvm.[[BOUND]]"
; An array in the closure is indexed in place.
; PTX: ld.param.b32
; PTX: st.global.b32
; WRITTEN: align 8 %closure)
; WRITTEN: load ptr, ptr %closure
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  %index = load i64, ptr %out
  %element = getelementptr i32, ptr %closure, i64 %index
;written store i32 7, ptr %element
  %value = load i32, ptr %element
  store i32 %value, ptr %out
  ret void
}
