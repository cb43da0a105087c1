; RUN: sed 's/^;undefined//' %s | not spoke-lower -arch sm_90 2>&1 | FileCheck %s -DCAUSE=getpid
; RUN: sed 's/^;host//' %s | not spoke-lower -arch sm_90 2>&1 | FileCheck %s -DCAUSE=x86.rdtsc
; RUN: sed 's/^;wide//' %s | not spoke-lower -arch sm_90 2>&1 | FileCheck %s -DCAUSE='wider than 64'

; CHECK: error: {{.*}}[[CAUSE]]{{.*}} which an NVIDIA GPU does not have
define void @kernel(ptr %closure) {
  %out = load ptr, ptr %closure
;undefined %value = call i32 @getpid()
;undefined store i32 %value, ptr %out
;host %value = call i64 @llvm.x86.rdtsc()
;host store i64 %value, ptr %out
;wide %value = load fp128, ptr %out
;wide %square = fmul fp128 %value, %value
;wide store fp128 %square, ptr %out
  ret void
}

declare i32 @getpid()
