; RUN: spoke-lower -pass=stream_memory %s | FileCheck %s
; RUN: sed 's/^;fence//' %s | spoke-lower -pass=stream_memory | FileCheck %s --check-prefix=FENCED

; Neighbours share a prefetch, local memory gets none, and only an array that is not read streams.
; CHECK: call void @llvm.prefetch
; CHECK-NEXT: %here = load
; CHECK-NEXT: %beside = load
; CHECK-NEXT: store <16 x float> %here, ptr %in.at, align 4{{$}}
; CHECK-NEXT: store <16 x float> %here, ptr %local
; CHECK: store <16 x float> %beside, ptr %out.at, align 64, !nontemporal
; CHECK: call void @llvm.prefetch
; CHECK-NEXT: store <16 x float> %beside, ptr %out.at, align 4{{$}}
; FENCED: @llvm.prefetch
; FENCED-NOT: nontemporal
define void @kernel(ptr %closure, ptr %frame, ptr %local, ptr %workspace, i64 %lane, i64 %active, i64 %vector, i64 %x, i64 %y, i64 %z) "spoke-width"="16" {
  %in = load ptr, ptr %closure
  %second = getelementptr ptr, ptr %closure, i64 1
  %out = load ptr, ptr %second
  %in.at = getelementptr float, ptr %in, i64 %x
  %next.at = getelementptr float, ptr %in.at, i64 1
  %out.at = getelementptr float, ptr %out, i64 %x
  %here = load <16 x float>, ptr %in.at, align 4
  %beside = load <16 x float>, ptr %next.at, align 4
  store <16 x float> %here, ptr %in.at, align 4
  store <16 x float> %here, ptr %local, align 4
  store <16 x float> %beside, ptr %out.at, align 4
;fence fence release
  ret void
}
