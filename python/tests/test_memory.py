import gc
import pickle
import random
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from support import OnlyDLPack, kernel_on, to_device

import spoke
from spoke.memory import MemoryUSMDevice, MemoryUSMHost, MemoryUSMShared, as_usm_memory

KINDS = {"device": MemoryUSMDevice, "shared": MemoryUSMShared, "host": MemoryUSMHost}
BYTES = bytes(range(200))


@pytest.fixture(params=KINDS)
def memory(request, queue):
    if not getattr(queue.sycl_device, f"has_aspect_usm_{request.param}_allocations"):
        pytest.skip(f"the device has no {request.param} memory")
    made = KINDS[request.param](len(BYTES), queue=queue, alignment=4096)
    assert made.get_usm_type() == request.param and made._pointer % 4096 == 0
    made.copy_from_host(BYTES)
    return made


def exporting(memory, **changes):
    interface = {**memory.__sycl_usm_array_interface__, **changes}
    return SimpleNamespace(__sycl_usm_array_interface__=interface, owner=memory)


def test_bytes_go_in_and_out(memory):
    assert bytes(memory) == memory.copy_to_host().tobytes() == BYTES
    again = pickle.loads(pickle.dumps(memory))
    assert type(again) is type(memory) and bytes(again) == BYTES
    memory.memset(7)
    assert memory.tobytes() == b"\7" * len(memory)


def test_bytes_move_between_devices(memory, cpu):
    other = MemoryUSMDevice(len(memory), queue=cpu)
    other.copy_from_device(memory)
    memory.memset()
    memory.copy_from_device(other)
    assert bytes(other) == bytes(memory) == BYTES


def test_a_copy_stays_in_bounds(cpu):
    memory = MemoryUSMDevice(8, queue=cpu)
    for copy in (
        lambda: memory.copy_from_host(bytes(9)),
        lambda: memory.copy_to_host(bytearray(7)),
        lambda: memory.copy_from_device(MemoryUSMHost(9, queue=cpu)),
        lambda: cpu.memcpy(memory, bytes(8), -1),
    ):
        with pytest.raises(ValueError, match="cannot copy"):
            copy()
    with pytest.raises(ValueError, match="read-only"):
        cpu.memcpy(bytes(8), memory, 8)


def test_a_failed_allocation_gives_the_limit(queue):
    limit = queue.sycl_device.max_mem_alloc_size
    for size in 2**60, 2**70:
        with pytest.raises(spoke.memory.USMAllocationError, match=f"{size} bytes.*{limit}"):
            MemoryUSMDevice(size, queue=queue)
    with pytest.raises(spoke.memory.USMAllocationError, match="power of two"):
        MemoryUSMDevice(8, alignment=24, queue=queue)
    with pytest.raises(ValueError, match="positive"):
        MemoryUSMDevice(0, queue=queue)


def test_the_buffer_is_the_memory(memory):
    if isinstance(memory, MemoryUSMDevice):
        with pytest.raises(TypeError, match="copy_to_host"):
            memoryview(memory)
    else:
        memoryview(memory)[3] = 99
        assert memory.tobytes()[:5] == bytes([0, 1, 2, 99, 4])


def test_another_kind_needs_a_copy(cpu):
    shared = MemoryUSMShared(8, queue=cpu)
    assert MemoryUSMShared(shared)._pointer == shared._pointer
    with pytest.raises(ValueError, match="copy=True"):
        MemoryUSMDevice(shared)
    shared.memset(5)
    assert bytes(MemoryUSMDevice(shared, copy=True)) == b"\5" * 8


def test_the_usm_interface_takes_every_syclobj(memory):
    queue, context = memory.sycl_queue, memory.sycl_context
    holder = SimpleNamespace(_get_capsule=context._get_capsule)
    for syclobj in queue, context, queue.sycl_device.filter_string, queue._get_capsule(), holder:
        source = exporting(memory, syclobj=syclobj)
        view = as_usm_memory(source)
        assert type(view) is type(memory) and view._pointer == memory._pointer
        assert view.reference_obj is source


def test_the_usm_interface_counts_in_elements(cpu):
    memory, choose = MemoryUSMShared(4 * 5 * 6 * 7, queue=cpu), random.Random(3)
    whole = np.frombuffer(memory, "i4").reshape(5, 6, 7)
    for _ in range(100):
        steps = [slice(choose.randrange(5), None, choose.choice([-2, -1, 1, 3])) for _ in range(3)]
        part = whole[tuple(steps)].transpose(choose.sample(range(3), 3))
        layout = {"shape": part.shape, "strides": [each // 4 for each in part.strides]}
        offset = (part.ctypes.data - memory._pointer) // 4
        view = as_usm_memory(exporting(memory, typestr="<i4", offset=offset, **layout))
        bounds = np.lib.array_utils.byte_bounds(part)
        assert (view._pointer, view._pointer + view.nbytes) == bounds


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"data": ()},
        {"data": (64, False)},
        {"data": (-1, False)},
        {"shape": (-1,)},
        {"shape": None},
        {"strides": (1, 1)},
        {"typestr": "|O"},
        {"syclobj": None},
    ],
    ids=str,
)
def test_a_malformed_interface_is_refused(cpu, change):
    with pytest.raises(ValueError, match="__sycl_usm_array_interface__"):
        as_usm_memory(exporting(MemoryUSMShared(8, queue=cpu), **change))


def test_memory_of_another_context_is_used_only_where_it_can_be_reached(queue):
    stranger = spoke.SyclQueue(spoke.SyclContext([queue.sycl_device]), queue.sycl_device)
    ones = to_device(stranger, np.ones(4, "f4"))
    assert ones.get_usm_type(queue) == "unknown"
    if queue.backend is spoke.backend_type.native_cpu:
        queue.submit(kernel_on(queue, "axpy"), [ones, ones, 2], [4])
        assert ones.copy_to_host().view("f4").tolist() == [3] * 4
    else:
        with pytest.raises(ValueError, match="another context.*cannot reach"):
            queue.submit(kernel_on(queue, "axpy"), [ones, ones, 2], [4])


def test_dlpack_goes_there_and_back(memory):
    backend, is_device = memory.sycl_queue.backend.name, isinstance(memory, MemoryUSMDevice)
    expected = {"native_cpu": 1, "cuda": 2}.get(backend, 14 if is_device else 1)
    assert memory.__dlpack_device__()[0] == expected
    assert hasattr(memory, "__cuda_array_interface__") == (backend == "cuda")
    back = spoke.memory.from_dlpack(OnlyDLPack(memory), queue=memory.sycl_queue)
    assert type(back) is type(memory) and back._pointer == memory._pointer


def test_numpy_shares_the_memory_if_it_can(memory):
    array = np.from_dlpack(memory, device="cpu")
    assert array.tobytes() == BYTES
    if memory.__dlpack_device__()[0] == 1 or not isinstance(memory, MemoryUSMDevice):
        assert array.ctypes.data == memory._pointer and array.flags.writeable
    else:
        with pytest.raises(BufferError, match="without a copy"):
            np.from_dlpack(memory, device="cpu", copy=False)
    copied = np.from_dlpack(memory, device="cpu", copy=True)
    assert copied.ctypes.data != memory._pointer and copied.tobytes() == BYTES


def test_each_side_keeps_the_other_alive(cpu):
    for make, share in (
        (lambda: MemoryUSMDevice(8, queue=cpu), np.from_dlpack),
        (lambda: MemoryUSMShared(8, queue=cpu), memoryview),
        (lambda: np.zeros(8), as_usm_memory),
        (lambda: np.zeros(8), lambda array: as_usm_memory(OnlyDLPack(array))),
    ):
        source = make()
        watch, view = weakref.ref(source), share(source)
        del source
        gc.collect()
        assert watch() is not None
        del view
        assert watch() is None


def test_read_only_memory_stays_so(cpu):
    array = np.zeros(4, "f4")
    array.flags.writeable = False
    memory = as_usm_memory(OnlyDLPack(array))
    assert memoryview(memory).readonly and not np.from_dlpack(memory).flags.writeable
    for write in (
        memory.memset,
        lambda: memory.copy_from_host(b"1"),
        lambda: cpu.submit(kernel_on(cpu, "axpy"), [memory, memory, 1], [4]),
    ):
        with pytest.raises(ValueError, match="read-only"):
            write()
