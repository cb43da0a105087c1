; RUN: spoke-lower -arch sm_90 -kind nd_range -local-size 128 -small-indices %s | FileCheck %s --check-prefix SMALL
; RUN: spoke-lower -arch sm_90 -kind nd_range %s | FileCheck %s --check-prefix LARGE
; RUN: sed 's/(i32 0)/(i32 2)/' %s | spoke-lower -arch sm_90 -kind nd_range -dimensions 3 -local-size 1,5,100 -small-indices | FileCheck %s --check-prefix DEEP

; SMALL: @spoke_local_memory = external {{.*}}addrspace(3) global [0 x i8], align 128
; SMALL: ctaid.x
; SMALL: shl nuw nsw i32 %{{.*}}, 7
; SMALL: store i64 %{{.*}}, ptr addrspace(3) @spoke_local_memory

; A grid that runs in pieces adds the piece's first group.
; LARGE-DAG: getelementptr inbounds nuw i8, ptr %frame, i64 48
; LARGE-DAG: ntid.x
; LARGE: mul nuw nsw i64

; DEEP-NOT: tid.z
; DEEP: tid.y
; DEEP: udiv i{{16|32}} %{{.*}}, 5
define void @kernel(ptr %closure) {
  %id = call i64 @__spoke_global_id(i32 0)
  %local = call ptr @__spoke_local_memory()
  store i64 %id, ptr %local
  ret void
}

declare i64 @__spoke_global_id(i32)
declare ptr @__spoke_local_memory()
