; RUN: spoke-lower -arch=sm_90 -pass=split_loop_indices %s | FileCheck %s
; RUN: sed 's/%index = add nsw/%index = add/' %s | spoke-lower -arch=sm_90 -pass=split_loop_indices | FileCheck %s --check-prefix=WHOLE
; RUN: sed 's/%next = add nsw/%next = add/' %s | spoke-lower -arch=sm_90 -pass=split_loop_indices | FileCheck %s --check-prefix=WHOLE
; RUN: sed 's/%k, 1000/%k, %k/' %s | spoke-lower -arch=sm_90 -pass=split_loop_indices | FileCheck %s --check-prefix=WHOLE

; CHECK: %[[COLUMN:.*]] = sext i32 %column to i64
; CHECK-NEXT: %[[START:.*]] = add i64 3000, %[[COLUMN]]
; CHECK-NEXT: %[[TOP:.*]] = getelementptr float, ptr addrspace(1) %matrix, i64 %[[START]]
; CHECK: %trip = phi i64 [ 0, %entry ]
; CHECK: %[[ROW:.*]] = mul i64 %trip, 2000
; CHECK-NEXT: %[[ELEMENT:.*]] = getelementptr float, ptr addrspace(1) %[[TOP]], i64 %[[ROW]]
; CHECK-NEXT: store float 0.000000e+00, ptr addrspace(1) %[[ELEMENT]]
; WHOLE: store float 0.000000e+00, ptr addrspace(1) %element
define void @kernel(ptr addrspace(1) %matrix, i32 %column) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 3, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %k, 1000
  %index = add nsw i32 %row, %column
  %wide = sext i32 %index to i64
  %element = getelementptr inbounds float, ptr addrspace(1) %matrix, i64 %wide
  store float 0.0, ptr addrspace(1) %element
  %next = add nsw i32 %k, 2
  %goes_on = icmp slt i32 %next, 500
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
