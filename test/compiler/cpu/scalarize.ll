; RUN: spoke-lower -pass=scalarize %s | FileCheck %s --implicit-check-not='<2 x float>' --implicit-check-not='call void'

define void @kernel(ptr %to, ptr %from, i64 %packed) {
; CHECK-COUNT-3: store i32
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 12, i1 false)
; A private array is filled element by element, so that it can be interleaved.
; CHECK-COUNT-2: store i16 257
  %array = alloca [2 x i16], align 16
  call void @llvm.memset.p0.i64(ptr align 16 %array, i8 1, i64 4, i1 false)
; CHECK-COUNT-2: fadd float
  %pair = bitcast i64 %packed to <2 x float>
  %sum = fadd <2 x float> %pair, %pair
  store <2 x float> %sum, ptr %to
  ret void
}
