; RUN: spoke-lower -pass=select_from_small_arrays %s | FileCheck %s

; CHECK-COUNT-3: select i1 {{.*}}, float 1.0
; CHECK-NOT: select
; CHECK: store float 2.0{{.*}} %same.at
; CHECK: store float 3.0{{.*}} %large.at
define void @kernel(ptr %closure, i64 %same) "spoke-width"="16" {
  %small = alloca [3 x float]
  %large = alloca [17 x float]
  %id = call i64 @__spoke_global_id(i32 0)
  %own = urem i64 %id, 3
  %own.at = getelementptr float, ptr %small, i64 %own
  store float 1.0, ptr %own.at
  %same.at = getelementptr float, ptr %small, i64 %same
  store float 2.0, ptr %same.at
  %large.at = getelementptr float, ptr %large, i64 %own
  store float 3.0, ptr %large.at
  ret void
}

declare i64 @__spoke_global_id(i32)
