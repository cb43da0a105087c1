; RUN: spoke-lower -arch sm_90 -assembly %s | FileCheck %s --implicit-check-not 'trap;'

; CHECK-DAG: .b8 message[4] = {110, 111, 33}
; CHECK-DAG: .b8 kernel_name[7]
; CHECK-DAG: .b8 trap_message
; CHECK: atom.global.exch.b64
; CHECK: st.release.sys.global.b32
; CHECK: exit;
@message = internal constant [4 x i8] c"no!\00"

define void @kernel(ptr %closure) {
  %choice = load i32, ptr %closure
  switch i32 %choice, label %fine [i32 0, label %fail
                                   i32 1, label %trap]
fail:
  call void @__spoke_fail(ptr @message)
  unreachable
trap:
  call void @llvm.trap()
  unreachable
fine:
  ret void
}

declare void @__spoke_fail(ptr)
