; RUN: spoke-lower -arch sm_90 -assembly %s | FileCheck %s

; Three lanes take the room of four, so 7 is at byte 8 and the address at byte 16.
; CHECK: .global .align 8 .u64 {{.*}}records[6] = {12885032961, 7, generic({{.*}}number), 25770131460, 8, 0}
; CHECK: flags[2] = {5, 128}
@number = internal constant i32 9
@records = internal constant [2 x {<3 x i16>, i64, ptr}] [
  {<3 x i16>, i64, ptr} {<3 x i16> <i16 1, i16 2, i16 3>, i64 7, ptr @number},
  {<3 x i16>, i64, ptr} {<3 x i16> <i16 4, i16 5, i16 6>, i64 8, ptr null}], align 8
@flags = internal constant <16 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0,
  i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1>

define void @kernel(ptr %closure) {
  %id = call i64 @__spoke_global_id(i32 0)
  %at = getelementptr i64, ptr @records, i64 %id
  %value = load i64, ptr %at
  %out = load ptr, ptr %closure
  store i64 %value, ptr %out
  %flag_at = getelementptr i8, ptr @flags, i64 %id
  %flag = load i8, ptr %flag_at
  store volatile i8 %flag, ptr %out
  ret void
}

declare i64 @__spoke_global_id(i32)
