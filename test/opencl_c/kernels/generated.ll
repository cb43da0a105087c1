; LLVM IR as Numba-style compilers write it: typed pointers, built-in variables, SPIR-V's
; instructions as calls, no optimisation. The kernels follow check.h, and report a failure as 1.
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkgroupSize = external addrspace(1) global <3 x i64>
@__spirv_BuiltInLocalInvocationIndex = external addrspace(1) constant i64
@tile = linkonce_odr addrspace(3) global [24 x float] undef

declare spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(i32 addrspace(1)*, i32, i32, i32)
declare spir_func i32 @_Z18__spirv_AtomicSMaxPU3AS1iiii(i32 addrspace(1)*, i32, i32, i32)
declare spir_func float @_Z21__spirv_AtomicFAddEXTPU3AS1fiif(float addrspace(1)*, i32, i32, float)
declare spir_func float @_Z21__spirv_AtomicFMinEXTPU3AS1fiif(float addrspace(1)*, i32, i32, float)
declare spir_func float @_Z21__spirv_AtomicFMaxEXTPU3AS1fiif(float addrspace(1)*, i32, i32, float)
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
declare spir_func float @_Z16__spirv_ocl_sqrtf(float)
declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare i8* @llvm.stacksave()
declare void @llvm.stackrestore(i8*)

define internal spir_func void @finish(i32 addrspace(1)* %report, i1 %passed) noinline optnone {
  %failed = select i1 %passed, i32 0, i32 1
  call spir_func i32 @_Z18__spirv_AtomicSMaxPU3AS1iiii(i32 addrspace(1)* %report, i32 1, i32 0, i32 %failed)
  %count = getelementptr i32, i32 addrspace(1)* %report, i64 1
  call spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(i32 addrspace(1)* %count, i32 2, i32 0, i32 1)
  ret void
}

define internal spir_func i64 @own_id() noinline optnone {
  %ids = load <3 x i64>, <3 x i64> addrspace(1)* @__spirv_BuiltInGlobalInvocationId
  %id = extractelement <3 x i64> %ids, i32 0
  ret i64 %id
}

; TEST(built_in_variables)
define spir_kernel void @built_in_variables(i32 addrspace(1)* %report, i32 addrspace(1)* %memory, i32 %zero) {
  %id = call spir_func i64 @own_id()
  %size = load i64, i64 addrspace(4)* addrspacecast (i64 addrspace(1)* getelementptr (<3 x i64>, <3 x i64> addrspace(1)* @__spirv_BuiltInWorkgroupSize, i64 0, i64 0) to i64 addrspace(4)*)
  %index = load i64, i64 addrspace(1)* @__spirv_BuiltInLocalInvocationIndex
  %own = getelementptr [24 x float], [24 x float] addrspace(3)* @tile, i64 0, i64 %index
  %real = uitofp i64 %index to float
  store float %real, float addrspace(3)* %own
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  %sixteen = load float, float addrspace(3)* getelementptr ([24 x float], [24 x float] addrspace(3)* @tile, i64 0, i64 16)
  %root = call spir_func float @_Z16__spirv_ocl_sqrtf(float %sixteen)
  %is_near = fcmp ogt float %root, 3.875
  %rest = urem i64 %id, %size
  %agrees = icmp eq i64 %rest, %index
  %passed = and i1 %is_near, %agrees
  call spir_func void @finish(i32 addrspace(1)* %report, i1 %passed)
  ret void
}

; TEST(float_instructions)
define spir_kernel void @float_instructions(i32 addrspace(1)* %report, float addrspace(1)* %memory, i32 %zero) {
  %id = call spir_func i64 @own_id()
  %own = getelementptr float, float addrspace(1)* %memory, i64 %id
  call spir_func float @_Z21__spirv_AtomicFAddEXTPU3AS1fiif(float addrspace(1)* %own, i32 1, i32 0, float 2.5)
  %a = call spir_func float @_Z21__spirv_AtomicFMinEXTPU3AS1fiif(float addrspace(1)* %own, i32 1, i32 0, float -1.0)
  %b = call spir_func float @_Z21__spirv_AtomicFMaxEXTPU3AS1fiif(float addrspace(1)* %own, i32 1, i32 0, float 8.0)
  %c = load float, float addrspace(1)* %own
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  %passed = fcmp oeq float %sum, 5.5
  call spir_func void @finish(i32 addrspace(1)* %report, i1 %passed)
  ret void
}

; (2^23 - 1 + id + 1) wraps in 24 bits, and (2^63 + id) * 2 needs 65.
; TEST(odd_widths)
define spir_kernel void @odd_widths(i32 addrspace(1)* %report, i32 addrspace(1)* %memory, i32 %zero) {
  %id = call spir_func i64 @own_id()
  %narrow = trunc i64 %id to i24
  %top = add i24 %narrow, 8388607
  %wrapped = add i24 %top, 1
  %signed = sext i24 %wrapped to i64
  %wanted = sub i64 %id, 8388608
  %wraps = icmp eq i64 %signed, %wanted
  %large = or i64 %id, -9223372036854775808
  %wide = zext i64 %large to i65
  %twice = add i65 %wide, %wide
  %half = lshr i65 %twice, 1
  %back = trunc i65 %half to i64
  %keeps = icmp eq i64 %back, %large
  %passed = and i1 %wraps, %keeps
  call spir_func void @finish(i32 addrspace(1)* %report, i1 %passed)
  ret void
}

define internal spir_func i32 @last_square(i32 %length) noinline optnone {
start:
  %stack = call i8* @llvm.stacksave()
  %squares = alloca i32, i32 %length
  br label %fill
fill:
  %i = phi i32 [ 0, %start ], [ %next, %fill ]
  %square = mul i32 %i, %i
  %place = getelementptr i32, i32* %squares, i32 %i
  store i32 %square, i32* %place
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %length
  br i1 %more, label %fill, label %done
done:
  %middle = lshr i32 %length, 1
  %chosen = getelementptr i32, i32* %squares, i32 %middle
  %result = load i32, i32* %chosen
  call void @llvm.stackrestore(i8* %stack)
  ret i32 %result
}

; The length is `zero` + a specialisation constant's default + the id.
; TEST(variable_length_arrays)
define spir_kernel void @variable_length_arrays(i32 addrspace(1)* %report, i32 addrspace(1)* %memory, i32 %zero) {
  %id = call spir_func i64 @own_id()
  %own = trunc i64 %id to i32
  %default = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 7, i32 5)
  %base = add i32 %default, %zero
  %length = add i32 %base, %own
  %found = call spir_func i32 @last_square(i32 %length)
  %expected_length = add i32 %own, 5
  %middle = lshr i32 %expected_length, 1
  %wanted = mul i32 %middle, %middle
  %passed = icmp eq i32 %found, %wanted
  call spir_func void @finish(i32 addrspace(1)* %report, i1 %passed)
  ret void
}

; For spir64, the wide integer is at byte 8. For the host it would be at 16.
; TEST(layout_of_spir64)
define spir_kernel void @layout_of_spir64(i32 addrspace(1)* %report, i8 addrspace(1)* %memory, i32 %zero) {
  %id = call spir_func i64 @own_id()
  %records = bitcast i8 addrspace(1)* %memory to { i8, i128 } addrspace(1)*
  %field = getelementptr { i8, i128 }, { i8, i128 } addrspace(1)* %records, i64 %id, i32 1
  %address = ptrtoint i128 addrspace(1)* %field to i64
  %start = ptrtoint i8 addrspace(1)* %memory to i64
  %distance = sub i64 %address, %start
  %before = mul i64 %id, 24
  %wanted = add i64 %before, 8
  %passed = icmp eq i64 %distance, %wanted
  call spir_func void @finish(i32 addrspace(1)* %report, i1 %passed)
  ret void
}
