; RUN: spoke-lower -arch sm_90 -assembly %s | FileCheck %s --implicit-check-not='{{(min|max)\.[su]16}}' --implicit-check-not=st.global.b8
; RUN: spoke-lower -arch sm_90 -pass widen_operations %s | FileCheck %s --check-prefix=IR

; CHECK: max.u32
; CHECK: st.global.b64
; IR: call <4 x i32> @llvm.umax.v4i32
; IR: [[SUM:%.*]] = add <4 x i32>
; IR: [[ABOVE:%.*]] = call <4 x i32> @llvm.smax.v4i32(<4 x i32> [[SUM]], <4 x i32> splat (i32 -128))
; IR: call <4 x i32> @llvm.smin.v4i32(<4 x i32> [[ABOVE]], <4 x i32> splat (i32 127))
; IR: [[LESS:%.*]] = sub <2 x i32>
; IR: [[POSITIVE:%.*]] = call <2 x i32> @llvm.smax.v2i32(<2 x i32> [[LESS]], <2 x i32> zeroinitializer)
; IR: call <2 x i32> @llvm.smin.v2i32(<2 x i32> [[POSITIVE]], <2 x i32> splat (i32 65535))
define void @kernel(ptr %closure) {
  %data = load ptr, ptr %closure
  %bytes = load <4 x i8>, ptr %data
  %most = call <4 x i8> @llvm.umax(<4 x i8> %bytes, <4 x i8> splat (i8 50))
  %sum = call <4 x i8> @llvm.sadd.sat(<4 x i8> %most, <4 x i8> %bytes)
  %shorts = bitcast <4 x i8> %sum to <2 x i16>
  %rest = call <2 x i16> @llvm.usub.sat(<2 x i16> %shorts, <2 x i16> <i16 9, i16 300>)
  store <2 x i16> %rest, ptr %data
  %least = call i16 @llvm.vector.reduce.umin(<2 x i16> %rest)
  store volatile i16 %least, ptr %data
  %after = getelementptr i8, ptr %data, i64 8
  call void @llvm.memset(ptr align 8 %after, i8 0, i64 160, i1 false)
  ret void
}
