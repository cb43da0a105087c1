; RUN: { cat %s; seq -f 'define void @other%g() { call void @shared() ret void }' 3000; } > %t
; RUN: spoke-lower -slice -pass=index_by_bytes %t | FileCheck %s --implicit-check-not=@other --implicit-check-not=@unused
; RUN: not spoke-lower -slice %s 2>&1 | grep 'not sliced'
; RUN: echo '@second_name = alias void (), ptr @shared' | cat %t - | not spoke-lower -slice 2>&1 | grep 'not sliced'

; A slice has what the kernel reaches, through constants too, and the module's flags.
; CHECK-DAG: @table = internal constant [1 x ptr] [ptr @through_table], align 32
; CHECK-DAG: @given = external constant i32
; CHECK-DAG: define void @kernel(ptr %closure) !dbg
; CHECK-DAG: call void @shared(), !dbg
; CHECK-DAG: define internal void @shared() #[[COLD:[0-9]+]]
; CHECK-DAG: define internal i32 @through_table()
; CHECK-DAG: declare void @provided()
; CHECK-DAG: attributes #[[COLD]] = { cold }
; CHECK-DAG: !llvm.dbg.cu = !{![[UNIT:[0-9]+]]}
; CHECK-DAG: DISubprogram(name: "kernel", {{.*}} unit: ![[UNIT]])
; CHECK-DAG: !"Debug Info Version"

@table = internal constant [1 x ptr] [ptr @through_table], align 32
@given = external constant i32
@unused = internal constant i32 1

declare void @provided()

define internal i32 @through_table() {
  %value = load i32, ptr @given
  ret i32 %value
}

define internal void @shared() cold {
  call void @provided()
  ret void
}

define void @kernel(ptr %closure) !dbg !2 {
  call void @shared(), !dbg !3
  store ptr @table, ptr %closure
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cpp", directory: "/")
!2 = distinct !DISubprogram(name: "kernel", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocation(line: 2, scope: !2)
!4 = !{i32 2, !"Debug Info Version", i32 3}
