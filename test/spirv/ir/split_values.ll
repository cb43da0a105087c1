; RUN: spoke-lower -arch spirv -pass split_values %s | FileCheck %s --implicit-check-not "x float>" --implicit-check-not "}{{.}}"

; CHECK-COUNT-2: load float
; CHECK: load i8
; CHECK-COUNT-2: store float
; CHECK: store i8
define void @kernel(ptr %from, ptr %to, i1 %which) {
  %whole = load { <2 x float>, i8 }, ptr %from
  %chosen = select i1 %which, { <2 x float>, i8 } %whole, { <2 x float>, i8 } zeroinitializer
  store { <2 x float>, i8 } %chosen, ptr %to
  ret void
}
