; RUN: spoke-lower -arch sm_90 -opencl -kind nd_range -local-size 128 -small-indices -assembly %s | FileCheck %s --implicit-check-not .extern
; RUN: sed '/%local = /s/call.*/load ptr, ptr %closure/' %s | spoke-lower -arch sm_90 -opencl -assembly | FileCheck %s --check-prefix RANGE --implicit-check-not .shared
; RUN: spoke-lower -arch sm_90 -kind nd_range -assembly %s | FileCheck %s --check-prefix CUDA --implicit-check-not envreg --implicit-check-not .ptr

; CHECK: .param .u64 .ptr .shared .align 128 spoke_kernel_param_2
; CHECK: .reqntid 128, 1, 1
; CHECK-DAG: %ctaid.x
; CHECK-DAG: %envreg0
; CHECK: st.shared
; RANGE: .maxntid 256
; RANGE: %envreg0
; CUDA: .extern .shared
define void @kernel(ptr %closure) {
  %id = call i64 @__spoke_global_id(i32 0)
  %local = call ptr @__spoke_local_memory()
  store i64 %id, ptr %local
  ret void
}

declare i64 @__spoke_global_id(i32)
declare ptr @__spoke_local_memory()
