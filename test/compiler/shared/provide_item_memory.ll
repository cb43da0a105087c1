; RUN: spoke-lower -pass=provide_item_memory %s | FileCheck %s

; CHECK: %item.memory = alloca [32 x i32]
; CHECK-COUNT-32: store i32 0
; CHECK: store i32 7, ptr %item.memory
; CHECK: load i32, ptr %item.memory
define i32 @kernel(ptr %closure) {
  %first = call ptr @__spoke_item_memory()
  store i32 7, ptr %first
  %second = call ptr @__spoke_item_memory()
  %kept = load i32, ptr %second
  ret i32 %kept
}

declare ptr @__spoke_item_memory()
