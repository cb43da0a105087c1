; RUN: spoke-lower -pass=emulate_gathers %s | FileCheck %s
; RUN: sed 's/skylake-avx512/sapphirerapids/' %s | spoke-lower -pass=emulate_gathers | FileCheck %s --check-prefix=QUICK

; Idle lanes read a safe place, and keep the value that they were given.
; CHECK: select <8 x i1> %mask, <8 x ptr> %places,
; CHECK-COUNT-8: load float
; CHECK: select <8 x i1> %mask, {{.*}} %otherwise
; QUICK: call {{.*}} @llvm.masked.gather
define <8 x float> @kernel(<8 x ptr> %places, <8 x i1> %mask, <8 x float> %otherwise) "tune-cpu"="skylake-avx512" {
  %values = call <8 x float> @llvm.masked.gather.v8f32.v8p0(<8 x ptr> align 4 %places, <8 x i1> %mask, <8 x float> %otherwise)
  ret <8 x float> %values
}
