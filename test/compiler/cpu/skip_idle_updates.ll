; RUN: spoke-lower -pass=skip_idle_updates %s | FileCheck %s
; RUN: sed 's/monotonic$/release/' %s | spoke-lower -pass=skip_idle_updates | FileCheck %s --check-prefix=ALWAYS
; RUN: sed 's/^;fence//' %s | spoke-lower -pass=skip_idle_updates | FileCheck %s --check-prefix=ALWAYS

; CHECK: [[NOW:%.*]] = load atomic i32, ptr %most monotonic,
; CHECK: icmp ule i32 %value, [[NOW]]
; CHECK: %old = atomicrmw umax
; CHECK: [[SEEN:%.*]] = phi i32 [ [[NOW]], {{.*}} ], [ %old,
; CHECK: store i32 [[SEEN]]
; ALWAYS-NOT: load atomic
define void @kernel(ptr %most, ptr %out, i32 %value) {
;fence fence release
  %old = atomicrmw umax ptr %most, i32 %value monotonic
  store i32 %old, ptr %out
  ret void
}
