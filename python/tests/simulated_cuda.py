"""Exchange with CUDA libraries, on the stand-in driver of test/cuda, whose memory is the host's.

pytest runs this file only when it is named.
"""

import ctypes
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from support import OnlyDLPack, kernel_on

import spoke
from spoke import _cuda

THEIR_STREAM = 0x7000


@pytest.fixture
def gpu():
    return spoke.get_device_cached_queue("cuda")


@pytest.fixture
def orders(monkeypatch):
    """Gathers the calls that order streams, as (function, stream)."""
    seen, call = [], _cuda._call

    def note(function, *arguments):
        call(function, *arguments)
        position = {"cuEventRecord": 1, "cuStreamWaitEvent": 0, "cuStreamSynchronize": 0}
        if function in position:
            seen.append((function, arguments[position[function]].value))

    monkeypatch.setattr(_cuda, "_call", note)
    return seen


class ForeignArray:
    """Four floats that another library allocated."""

    def __init__(self, **changes):
        address = ctypes.c_void_p()
        assert ctypes.CDLL("libcuda.so.1").cuMemAlloc_v2(ctypes.byref(address), 16) == 0
        self.values = (ctypes.c_float * 4).from_address(address.value)
        self.__cuda_array_interface__ = {
            "data": (address.value, False),
            "shape": (4,),
            "typestr": "<f4",
            "version": 3,
            **changes,
        }


@pytest.mark.parametrize("kind", ["Device", "Shared", "Host"])
def test_memory_is_exported_as_cuda(gpu, kind):
    memory = getattr(spoke.memory, "MemoryUSM" + kind)(16, queue=gpu)
    assert memory.__dlpack_device__() == (2, 0)
    interface = memory.__cuda_array_interface__
    assert interface["data"] == (memory._pointer, False) and interface["shape"] == (16,)
    for stream in None, -1, 1, THEIR_STREAM:
        assert "dltensor" in repr(memory.__dlpack__(stream=stream))
    memory.memset(3)
    assert np.from_dlpack(memory, device="cpu").tolist() == [3] * 16


@pytest.mark.parametrize(
    ("changes", "stream"),
    [({"stream": THEIR_STREAM}, THEIR_STREAM), ({"version": 2}, 1), ({"stream": None}, None)],
)
def test_a_cuda_array_is_ordered_before_and_after(gpu, orders, changes, stream):
    array, own = ForeignArray(**changes), gpu._handle.cuda_stream()
    gpu.memcpy_async(array, np.arange(4, dtype="f4"), 16).wait()
    assert list(array.values) == [0, 1, 2, 3]
    both = [("cuEventRecord", stream), ("cuStreamWaitEvent", own), ("cuStreamWaitEvent", stream)]
    assert orders == (both if stream else [])


def test_a_dlpack_producer_is_given_the_queues_stream(gpu, orders, monkeypatch):
    producer = OnlyDLPack(spoke.memory.as_usm_memory(ForeignArray()))
    gpu.submit_async(kernel_on(gpu, "axpy"), [producer, None, 1], [4]).wait()
    assert producer.requests == [{"max_version": (1, 0), "stream": gpu._handle.cuda_stream()}]
    assert orders == [("cuStreamWaitEvent", 1)]

    current = SimpleNamespace(current_stream=lambda _: SimpleNamespace(cuda_stream=THEIR_STREAM))
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(Tensor=OnlyDLPack, cuda=current))
    producer.device = "cuda:0"
    gpu.submit_async(kernel_on(gpu, "axpy"), [producer, None, 1], [4]).wait()
    assert orders[1:] == [("cuStreamWaitEvent", THEIR_STREAM)]


def test_a_cuda_array_becomes_a_memory_object_once_its_work_is_done(gpu, orders):
    array = ForeignArray(stream=THEIR_STREAM)
    memory = spoke.memory.as_usm_memory(array)
    assert isinstance(memory, spoke.memory.MemoryUSMDevice) and memory.sycl_queue == gpu
    assert (memory._pointer, memory.nbytes) == (ctypes.addressof(array.values), 16)
    assert orders[-1] == ("cuStreamSynchronize", gpu._handle.cuda_stream())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"shape": (2,), "strides": (8,)}, "not contiguous"),
        ({"stream": 0}, "stream 0"),
        ({"mask": object()}, "mask"),
        ({"data": (4096, False)}, "cannot reach"),
    ],
)
def test_an_unusable_cuda_array_is_refused(gpu, changes, message):
    with pytest.raises(ValueError, match=message):
        gpu.submit(kernel_on(gpu, "axpy"), [ForeignArray(**changes), None, 1], [2])


def test_neither_side_reaches_the_others_memory(gpu, cpu):
    on_gpu = spoke.memory.MemoryUSMDevice(16, queue=gpu)
    for array in ForeignArray(), on_gpu, OnlyDLPack(on_gpu):
        with pytest.raises(ValueError, match="native_cpu.*cannot reach"):
            cpu.submit(kernel_on(cpu, "axpy"), [array, None, 1], [4])
    with pytest.raises(ValueError, match="host memory.*cuda.*cannot reach"):
        gpu.submit(kernel_on(gpu, "axpy"), [np.zeros(4, "f4"), None, 1], [4])
