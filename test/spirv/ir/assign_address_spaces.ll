; RUN: spoke-lower -arch spirv -kind nd_range %s | FileCheck %s 
; RUN: sed 's/^;mixed//' %s | spoke-lower -arch spirv -kind nd_range | FileCheck %s --check-prefix MIXED
; RUN: sed 's/^;mixed//' %s | spoke-lower -arch spirv -kind nd_range -assembly | spirv-val -
; RUN: sed 's/^;mixed//' %s | not spoke-lower -arch spirv -kind nd_range -lacks generic_addresses 2>&1 | FileCheck %s --check-prefix LACKS

; CHECK: @table = {{.*}}addrspace(2) constant
; CHECK-NOT: addrspacecast
; CHECK: load ptr addrspace(1), ptr addrspace(5) %closure
; CHECK: load i32, ptr addrspace(2)
; CHECK: store i32 {{.*}}, ptr addrspace(3)
; CHECK-NOT: addrspacecast
; MIXED: @table = {{.*}}addrspace(1) constant
; MIXED: addrspacecast ptr addrspace(1) {{.*}} to ptr
; LACKS: has no generic address space
@table = internal constant [3 x i32] [i32 3, i32 1, i32 4]
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
  %index = load i64, ptr %out
  %element = getelementptr i32, ptr @table, i64 %index
  %value = load i32, ptr %element
  %local = call ptr @__spoke_local_memory()
  store i32 %value, ptr %local
;mixed store ptr %element, ptr %out
  ret void
}
declare ptr @__spoke_local_memory()
