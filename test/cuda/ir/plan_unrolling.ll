; RUN: spoke-lower -arch=sm_90 -assembly %s | FileCheck %s --check-prefix=REGISTERS --implicit-check-not=.local
; RUN: sed 's/\[80 x/[800 x/' %s | spoke-lower -arch=sm_90 -pass=plan_unrolling | FileCheck %s --check-prefix=PARTLY
; RUN: sed 's/%words, i64 41/%words, i64 %id/' %s | spoke-lower -arch=sm_90 -pass=plan_unrolling | FileCheck %s --check-prefix=PARTLY
; RUN: sed 's/done ; OPTION/done/' %s | spoke-lower -arch=sm_90 -pass=plan_unrolling | FileCheck %s --check-prefix=USERS --implicit-check-not=unroll.full

; The loop is too long to unroll for its own sake, but not for the array's.
; REGISTERS: st.global
; PARTLY: "llvm.loop.unroll.count", i32 16
; USERS: llvm.loop.unroll.disable
define void @kernel(ptr %closure) {
entry:
  %words = alloca [80 x i32]
  %id = call i64 @__spoke_global_id(i32 0)
  %seed = trunc i64 %id to i32
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %a = lshr i32 %state, 7
  %b = xor i32 %a, %state
  %c = mul i32 %b, %state
  %d = lshr i32 %c, 9
  %e = xor i32 %d, %c
  %f = mul i32 %e, %b
  %g = lshr i32 %f, 3
  %mixed = xor i32 %g, %f
  %word = getelementptr i32, ptr %words, i64 %k
  store i32 %mixed, ptr %word
  %next = add nuw i64 %k, 1
  %goes_on = icmp ult i64 %next, 80
  br i1 %goes_on, label %loop, label %done ; OPTION, !llvm.loop !0
done:
  %chosen = getelementptr i32, ptr %words, i64 41
  %value = load i32, ptr %chosen
  %out = load ptr, ptr %closure
  store i32 %value, ptr %out
  ret void
}

declare i64 @__spoke_global_id(i32)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
