; RUN: spoke-lower -pass=choose_late_atomics %s | FileCheck %s --check-prefix=LATE
; RUN: sed 's/^;read//' %s | spoke-lower -pass=choose_late_atomics | FileCheck %s --check-prefix=PROMPT
; RUN: sed 's/^;fence//' %s | spoke-lower -pass=choose_late_atomics | FileCheck %s --check-prefix=PROMPT
; RUN: sed 's/^;used//' %s | spoke-lower -pass=choose_late_atomics | FileCheck %s --check-prefix=PROMPT
; RUN: spoke-lower -pass=choose_late_atomics %s | spoke-lower -pass=form_range_loops -kind=single_task | spoke-lower -pass=combine_atomics | FileCheck %s --check-prefix=TABLE

; LATE: atomicrmw add {{.*}} syncscope("spoke-late")
; PROMPT: atomicrmw add ptr %place, i32 1 monotonic
; TABLE-NOT: spoke-late
; TABLE: icmp eq i64 {{.*}}, 16384
; TABLE-COUNT-2: atomicrmw add
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="8" {
  %data = load ptr, ptr %closure, !invariant.load !{}
  %bin = load i64, ptr %data
  %place = getelementptr i32, ptr %data, i64 %bin
  %old = atomicrmw add ptr %place, i32 1 monotonic
;read %again = load i32, ptr %data
;fence fence release
;used store i32 %old, ptr %local
  ret void
}
