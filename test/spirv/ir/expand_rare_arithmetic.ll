; RUN: spoke-lower -arch spirv -pass expand_rare_arithmetic %s | FileCheck %s --implicit-check-not freeze --implicit-check-not "udiv i128" --implicit-check-not "icmp eq i1 %"

; CHECK: select i1 %flag, i16 -1, i16 0
; CHECK: select i1 %flag, i8 1, i8 0
; CHECK: uitofp i64
define void @kernel(ptr %out, i1 %flag, i128 %x, i128 %y) {
  %mask = sext i1 %flag to i16
  store i1 %flag, ptr %out
  %quotient = udiv i128 %x, %y
  %real = uitofp i128 %quotient to float
  switch i1 %flag, label %end [i1 false, label %other]
other:
  br label %end
end:
  ret void
}
