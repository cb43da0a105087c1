; RUN: spoke-lower -arch spirv -pass build_entry -closure-size 20 %s | FileCheck %s 
; RUN: spoke-lower -arch spirv -pass build_entry -kind nd_range %s | FileCheck %s --check-prefix GROUP
; RUN: sed 's/^;written//' %s | spoke-lower -arch spirv -pass build_entry | FileCheck %s --check-prefix WRITTEN

; CHECK: @spoke_kernel({{.*}} %frame, ptr byval({ [3 x i64] }) align 8 %closure)
; CHECK: br i1 {{.*}}, label %body, label %outside
; GROUP: %closure, ptr addrspace(3) %0)
; GROUP-NOT: outside
; WRITTEN: [[COPY:%.*]] = alloca
; WRITTEN: store i32 7, ptr [[COPY]]
define void @kernel(ptr %closure) {
;written store i32 7, ptr %closure
  ret void
}
