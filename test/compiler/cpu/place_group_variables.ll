; RUN: spoke-lower -pass=place_group_variables -kind=nd_range %s | FileCheck %s --implicit-check-not=addrspace

; CHECK: [[SECOND:%.*]] = getelementptr inbounds i8, ptr %{{.*}}, i64 256
; CHECK: [[FIRST:%.*]] = getelementptr inbounds i8, ptr %{{.*}}, i64 0
; CHECK: [[ELEMENT:%.*]] = getelementptr i8, ptr [[FIRST]], i64 8
; CHECK: load i32, ptr [[ELEMENT]]
; CHECK: store i32 %value, ptr [[SECOND]]
@array = internal addrspace(3) global [20 x i64] undef, align 8
@scalar = internal addrspace(3) global [1 x i64] undef, align 8

define void @kernel(ptr %closure) {
  %value = load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @array to ptr), i64 8)
  store i32 %value, ptr addrspacecast (ptr addrspace(3) @scalar to ptr)
  ret void
}
