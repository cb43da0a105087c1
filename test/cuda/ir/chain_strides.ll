; RUN: spoke-lower -arch=sm_90 -pass=chain_strides %s | FileCheck %s
; RUN: sed 's/%k, %pitch/%k, 9/' %s | spoke-lower -arch=sm_90 -pass=chain_strides | FileCheck %s --check-prefix=PLAIN
; RUN: sed 's/%next, 500/%next, 8/' %s | spoke-lower -arch=sm_90 -pass=chain_strides | FileCheck %s --check-prefix=PLAIN

; Neighbours share a pointer.
; CHECK: %[[BYTES:.*]] = shl i64 %pitch, 2
; CHECK: %walker = phi ptr addrspace(1) [ %matrix, %entry ], [ %[[AFTER:.*]], %loop ]
; CHECK: %[[BESIDE:.*]] = getelementptr i8, ptr addrspace(1) %walker, i64 4
; CHECK-NEXT: store float %value, ptr addrspace(1) %[[BESIDE]]
; CHECK: %[[AFTER]] = call ptr addrspace(1) asm "add.s64 $0, $1, $2;", "=l,l,l"(ptr addrspace(1) %walker, i64 %[[BYTES]])
; PLAIN: store float %value, ptr addrspace(1) %neighbour
define void @kernel(ptr addrspace(1) %matrix, i64 %pitch) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = mul i64 %k, %pitch
  %element = getelementptr float, ptr addrspace(1) %matrix, i64 %index
  %value = load float, ptr addrspace(1) %element
  %neighbour = getelementptr float, ptr addrspace(1) %element, i64 1
  store float %value, ptr addrspace(1) %neighbour
  %next = add nuw i64 %k, 1
  %goes_on = icmp ult i64 %next, 500
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
