; RUN: spoke-lower -pass=avoid_masks -arch=x86-64-v3 %s | FileCheck %s
; RUN: spoke-lower -pass=avoid_masks %s | FileCheck %s --check-prefix=AVX512

; CHECK-NOT: load <8 x float>
; CHECK: load <8 x i8>
; CHECK: @llvm.masked.load.v8i8
; CHECK: store <8 x float>
; CHECK: @llvm.masked.store.v8f32
; AVX512: @kernel
; AVX512-NOT: br
define <8 x i8> @kernel(ptr %data, <8 x i1> %mask) {
  %floats = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %data, <8 x i1> %mask, <8 x float> poison)
  %bytes = call <8 x i8> @llvm.masked.load.v8i8.p0(ptr %data, <8 x i1> %mask, <8 x i8> poison)
  call void @llvm.masked.store.v8f32.p0(<8 x float> %floats, ptr %data, <8 x i1> %mask)
  ret <8 x i8> %bytes
}
