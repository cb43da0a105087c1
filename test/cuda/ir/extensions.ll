; RUN: spoke-lower -arch=sm_90 -kind=nd_range -local-size=64 -assembly %s | FileCheck %s
; RUN: sed 's/i64 40,/i64 49152,/' %s | spoke-lower -arch=sm_90 -kind=nd_range -assembly | grep 'group_variable.49152'
; RUN: sed 's/i64 40,/i64 49153,/' %s | not spoke-lower -arch=sm_90 -kind=nd_range 2>&1 | grep 'at most 49152'

; A group's variable is shared memory, and a device variable's address comes from the closure. A part
; of a warp names its own lanes.
; CHECK: .shared .align 16 .b8 group_variable{{.*}}[40];
; CHECK-DAG: ld.param.b64 %rd{{[0-9]+}}, [spoke_kernel_param_1+8]
; CHECK-DAG: ld.global.b32
; CHECK: shfl.sync.idx.b32 {{.*}}, 2, 31, 240;
; CHECK: st.shared.b32
; CHECK: bar.warp.sync 240;
; CHECK: ld.shared.b32
; CHECK: st.global.b32
@spoke.variable.8 = external global [8 x i8], align 4

define void @kernel(ptr %closure) {
  %tile = call ptr @__spoke_group_variable(i64 40, i64 4)
  %value = load i32, ptr @spoke.variable.8
  %moved = call i32 @__spoke_shuffle_among(i64 240, i32 %value, i32 2)
  store i32 %moved, ptr %tile
  call void @__spoke_barrier_among(i64 240)
  %id = call i64 @__spoke_local_id(i32 0)
  %element = getelementptr i32, ptr %tile, i64 %id
  %found = load i32, ptr %element
  store i32 %found, ptr getelementptr (i8, ptr @spoke.variable.8, i64 4)
  ret void
}

declare ptr @__spoke_group_variable(i64, i64)
declare i32 @__spoke_shuffle_among(i64, i32, i32) convergent
declare void @__spoke_barrier_among(i64) convergent
declare i64 @__spoke_local_id(i32)
