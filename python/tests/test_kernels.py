import ctypes
import random

import numpy as np
import pytest
from support import OnlyDLPack, kernel_on, program_on, scale_from_spirv, to_device, to_host

import spoke
from spoke.program import create_program_from_source, create_program_from_spirv

INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]


class Pair(ctypes.Structure):
    _fields_ = [("first", ctypes.c_int32), ("second", ctypes.c_int64)]


def test_commands_follow_their_events(queue):
    x, y = np.arange(4096, dtype="f4"), np.ones(4096, "f4")
    on_x, on_y = (spoke.memory.MemoryUSMDevice(x.nbytes, queue=queue) for _ in range(2))
    other = spoke.SyclQueue(queue.sycl_device)
    copies = [other.memcpy_async(on_x, x, x.nbytes), other.memcpy_async(on_y, y, y.nbytes)]
    done = queue.submit_async(kernel_on(queue, "axpy"), [on_y, on_x, 2], [x.size], dEvents=copies)
    other.memcpy_async(y, on_y, y.nbytes, [done]).wait()
    assert done.execution_status is spoke.event_status_type.complete
    assert done.backend is queue.backend
    assert np.array_equal(y, 2 * x + 1)


def test_local_memory_at_the_largest_group_size(queue):
    kernel = kernel_on(queue, "reverse_groups")
    size = kernel.work_group_size
    data = np.arange(3 * size, dtype="i4")
    for tile in (
        spoke.WorkGroupMemory(4 * size),
        spoke.WorkGroupMemory("i4", size),
        spoke.LocalAccessor("i4", [size // 2, 2]),
    ):
        memory = to_device(queue, data)
        queue.submit(kernel, [memory, tile], [data.size], [size])
        assert np.array_equal(to_host(memory, "i4"), data.reshape(3, size)[:, ::-1].ravel())


def test_the_last_dimension_is_the_kernels_first(queue):
    out = to_device(queue, np.zeros(24, "i4"))
    queue.submit(kernel_on(queue, "store_ids"), [out], (2, np.int64(3), 4))
    expected = [100 * i + 10 * j + k for i, j, k in np.ndindex(2, 3, 4)]
    assert to_host(out, "i4").tolist() == expected


def test_numbers_arrive_in_every_spelling(queue):
    kernel, out = kernel_on(queue, "store_numbers"), to_device(queue, np.zeros(9, "i8"))
    spellings = [
        lambda code, value: value,
        lambda code, value: np.dtype(code).type(value),
        lambda code, value: np.array(value),
        lambda code, value: np.ctypeslib.as_ctypes_type(np.dtype(code))(value),
        lambda code, value: spoke.RawKernelArg(np.array(value, code)),
    ]
    choose = random.Random(7)
    for _ in range(40):
        limits = [(np.iinfo(code).min, np.iinfo(code).max) for code in INTEGERS]
        integers = [choose.choice([*each, choose.randint(*each)]) for each in limits]
        real = choose.choice([3, choose.uniform(-1e9, 1e9)])
        pairs = zip([*INTEGERS, "f4"], [*integers, real], strict=True)
        queue.submit(kernel, [out, *(choose.choice(spellings)(*pair) for pair in pairs)], [1])
        assert to_host(out, "u8")[:8].tolist() == [value % 2**64 for value in integers]
        assert to_host(out, "i8")[8] == np.float32(real).view("i4")


def test_structures_vectors_and_null_pointers(queue):
    kernel, out = kernel_on(queue, "store_aggregates"), to_device(queue, np.zeros(5, "i8"))
    pair, vector = Pair(-5, 2**40), np.array([1, 2, 3, 4], "i4")
    queue.submit(kernel, [out, pair, vector, None], [1])
    assert to_host(out, "i8").tolist() == [-5, 2**40, 1, 4, -1]
    raw = spoke.RawKernelArg(ctypes.sizeof(pair), ctypes.addressof(pair))
    pair.first, nine = 0, to_device(queue, np.array([9], "i4"))
    queue.submit(kernel, [out, raw, vector.tobytes(), ctypes.c_void_p(nine._pointer)], [1])
    assert to_host(out, "i8").tolist() == [-5, 2**40, 1, 4, 9]


def test_spirv_runs(queue):
    kernel = scale_from_spirv(queue)
    data = to_device(queue, np.arange(100, dtype="f4"))
    queue.submit(kernel, [data, 0.5], [100])
    assert np.array_equal(to_host(data, "f4"), np.arange(100) / 2)


def test_an_array_is_used_in_place_or_refused(queue):
    y, x = np.ones((4, 8), "f4"), np.arange(32, dtype="f4")
    x.flags.writeable = False
    if queue.sycl_device.has_aspect_usm_system_allocations:
        queue.submit(kernel_on(queue, "axpy"), [y, x, 1], [32])
        queue.submit(kernel_on(queue, "axpy"), [OnlyDLPack(y), OnlyDLPack(x), 1], [32])
        assert np.array_equal(y.ravel(), 2 * x + 1)
    else:
        with pytest.raises(ValueError, match="argument 0.*host memory.*cannot reach"):
            queue.submit(kernel_on(queue, "axpy"), [y, x, 1], [32])


def test_an_array_over_shared_memory_is_used_in_place(queue):
    if not queue.sycl_device.has_aspect_usm_shared_allocations:
        pytest.skip("the device has no shared memory")
    both = np.frombuffer(spoke.memory.MemoryUSMShared(256, queue=queue), "f4")
    both[:] = np.arange(64)
    queue.submit(kernel_on(queue, "axpy"), [both[32:], both[:32], -1], [32])
    assert both[32:].tolist() == [32] * 32


def test_too_large_a_group_names_the_kernel_the_device_and_the_limit(queue):
    limit, out = queue.sycl_device.max_work_group_size, to_device(queue, np.zeros(1, "i4"))
    with pytest.raises(spoke.SyclKernelInvalidRangeError) as caught:
        queue.submit(kernel_on(queue, "store_ids"), [out], [2 * limit], [2 * limit])
    assert all(part in str(caught.value) for part in ("store_ids", queue.name, str(limit)))
    assert isinstance(caught.value, spoke.SyclKernelSubmitError)


def test_the_timer_measures_blocks(device):
    queue = spoke.SyclQueue(device, property="enable_profiling")
    data, timer = np.zeros(1 << 20, "u1"), spoke.SyclTimer(time_scale=1e9)
    memory = to_device(queue, data)
    with timer(queue):
        event = queue.memcpy_async(memory, data, data.nbytes)
    host, on_device = timer.dt
    assert event.profiling_info_submit <= event.profiling_info_start < event.profiling_info_end
    assert host > 0 and on_device >= event.profiling_info_end - event.profiling_info_start


FLOATS = np.zeros(8, "f4")
SUBMIT = spoke.SyclKernelSubmitError


@pytest.mark.parametrize(
    ("args", "error", "message"),
    [
        ([FLOATS, FLOATS], SUBMIT, r"'axpy' takes 3 arguments \(.* y, .* x, float a\).*given 2"),
        ([FLOATS, FLOATS, ctypes.c_double(1)], SUBMIT, "argument 2.*4-byte float.*c_double"),
        ([FLOATS, FLOATS, ctypes.c_int(1)], SUBMIT, "argument 2.*4-byte float.*c_int"),
        ([FLOATS, FLOATS, "1"], TypeError, "argument 2.*real number, not str"),
        ([FLOATS, FLOATS, FLOATS], TypeError, "argument 2.*real number"),
        ([FLOATS, FLOATS, spoke.WorkGroupMemory(4)], SUBMIT, "local"),
        ([FLOATS, FLOATS, spoke.RawKernelArg(b"12345")], SUBMIT, "5"),
        ([FLOATS, ctypes.c_float(1), 1], SUBMIT, "argument 1.*is a pointer"),
        ([FLOATS, np.float32(1), 1], TypeError, "argument 1.*memory object"),
        ([FLOATS, [1.0], 1], TypeError, "argument 1.*not list"),
        ([FLOATS[::2], FLOATS, 1], ValueError, "argument 0.*not contiguous"),
        ([FLOATS[::-1], FLOATS, 1], ValueError, "argument 0.*not contiguous"),
        ([OnlyDLPack(FLOATS[::2]), FLOATS, 1], ValueError, "argument 0.*not contiguous"),
        ([FLOATS.reshape(2, 4).T, FLOATS, 1], ValueError, "not contiguous in C order"),
        ([bytes(32), FLOATS, 1], ValueError, "argument 0.*read-only"),
        ([np.zeros(8), FLOATS, 1], TypeError, "argument 0.*'f4'.*holds 'f8'"),
        ([FLOATS.astype(">f4"), FLOATS, 1], ValueError, "big-endian"),
        (FLOATS, TypeError, "args must be a list"),
    ],
)
def test_a_wrong_argument_is_named(cpu, args, error, message):
    with pytest.raises(error, match=message):
        cpu.submit(kernel_on(cpu, "axpy"), args, [4])


@pytest.mark.parametrize("index", range(8))
def test_an_integer_must_fit(cpu, index):
    limits = np.iinfo(INTEGERS[index])
    for value, error in (
        (limits.min - 1, OverflowError),
        (limits.max + 1, OverflowError),
        (1.5, TypeError),
    ):
        numbers = [value if each == index else 0 for each in range(9)]
        with pytest.raises(error, match=f"argument {index + 1}"):
            cpu.submit(kernel_on(cpu, "store_numbers"), [None, *numbers], [1])


@pytest.mark.parametrize(
    ("size", "group", "error", "message"),
    [
        ([], None, spoke.SyclKernelInvalidRangeError, "0 dimensions"),
        ([1] * 4, None, spoke.SyclKernelInvalidRangeError, "4 dimensions"),
        ([-1], None, spoke.SyclKernelInvalidRangeError, "not -1"),
        ([2**64], None, spoke.SyclKernelInvalidRangeError, str(2**64)),
        ([8], [3], spoke.SyclKernelInvalidRangeError, "3"),
        ([8], [2, 4], ValueError, "same number of dimensions"),
        ([8.0], None, TypeError, "integer"),
        (8, None, TypeError, "list"),
    ],
)
def test_a_wrong_range_is_refused(cpu, size, group, error, message):
    with pytest.raises(error, match=message):
        cpu.submit(kernel_on(cpu, "axpy"), [FLOATS, FLOATS, 1], size, group)


def test_a_program_describes_itself(cpu):
    program = program_on(cpu)
    assert program.kernel_names[0] == "axpy" and not program.has_sycl_kernel("axpz")
    assert program.get_sycl_kernel("axpy").num_args == 3
    with pytest.raises(spoke.SyclError, match="axpz"):
        program.get_sycl_kernel("axpz")


def test_a_kernel_gives_its_limits(queue):
    kernel, device = kernel_on(queue, "axpy"), queue.sycl_device
    assert kernel.get_function_name() == "axpy"
    assert 0 < kernel.preferred_work_group_size_multiple <= kernel.work_group_size
    assert kernel.work_group_size <= device.max_work_group_size
    assert kernel.max_sub_group_size in device.sub_group_sizes and kernel.max_num_sub_groups > 0
    assert kernel.compile_sub_group_size == kernel.compile_num_sub_groups == 0
    assert kernel.private_mem_size < 4096


def test_build_options_and_logs(cpu):
    source = "kernel void k(global int* out) {\n#warning look here\n  *out = VALUE;\n}"
    with pytest.raises(spoke.program.SyclProgramCompilationError, match=r"(?s):3:.*VALUE"):
        create_program_from_source(cpu, source)
    program, out = create_program_from_source(cpu, source, "-DVALUE=42"), np.zeros(1, "i4")
    cpu.submit(program.get_sycl_kernel("k"), [out], [1])
    assert out[0] == 42 and "look here" in program.build_log
    with pytest.raises(spoke.program.SyclProgramCompilationError, match="SPIR-V"):
        create_program_from_spirv(cpu, b"not a module")
