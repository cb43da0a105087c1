; RUN: spoke-lower -pass=normalize_control_flow %s > %t
; RUN: FileCheck %s --implicit-check-not=switch --implicit-check-not=unreachable --implicit-check-not='ret void' < %t
; RUN: opt -disable-output -passes='print<loops>' %t 2>&1 | FileCheck %s --check-prefix=LOOP

; CHECK: ret void
; LOOP: Loop at depth 1 containing: {{.*}}%left
define void @kernel(i32 %way, i1 %again) {
  switch i32 %way, label %never [i32 0, label %left
                                 i32 1, label %right
                                 i32 2, label %early]
left:
  br label %right
right:
  br i1 %again, label %left, label %late
never:
  unreachable
early:
  ret void
late:
  ret void
}
