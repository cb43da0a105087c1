; RUN: spoke-lower -arch sm_90 -pass retarget %s | FileCheck %s
; The newest architecture and PTX that both LLVM and the driver know are chosen.
; RUN: spoke-lower -arch sm_130 -format-version 95 -assembly %s | FileCheck %s --check-prefix NEW
; RUN: spoke-lower -arch sm_87 -format-version 74 -assembly %s | FileCheck %s --check-prefix OLD
; RUN: not spoke-lower -arch sm_61 %s 2>&1 | FileCheck %s --check-prefix REFUSED

; CHECK: target triple = "nvptx64-nvidia-cuda"
; CHECK: @table = internal addrspace(1) constant
; CHECK-NOT: {{section|x86-64|avx2|uwtable}}
; NEW: .version 9.0
; NEW: .target sm_120
; OLD: .version 7.4
; OLD: .target sm_86
; REFUSED: the oldest supported are 74 and sm_70
@table = internal constant [2 x i32] [i32 1, i32 2], section ".rodata.host"

define void @kernel(ptr %closure) uwtable "target-cpu"="x86-64" "target-features"="+avx2" {
  ret void
}
