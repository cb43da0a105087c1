"""PyTorch and CuPy on a real NVIDIA GPU. simulated_cuda.py checks the same protocols without one."""

import numpy as np
import pytest
from support import scale_from_spirv

import spoke

COUNT = 1 << 24

if not spoke.get_devices("cuda"):
    pytest.skip("there is no NVIDIA GPU", allow_module_level=True)

# The libraries' own warnings are not Spoke's to answer for.
pytestmark = pytest.mark.filterwarnings("default")


class OnlyInterface:
    """Hides all of an array but __cuda_array_interface__."""

    def __init__(self, array):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__


@pytest.fixture
def gpu():
    return spoke.get_device_cached_queue("cuda")


@pytest.fixture
def scale(gpu):
    return scale_from_spirv(gpu)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def test_arrays_are_updated_in_place(gpu, scale, torch, cupy):
    for array in torch.ones(COUNT, device="cuda"), cupy.ones(COUNT, "f4"):
        gpu.submit(scale, [array, 3.0], [COUNT])
        gpu.submit(scale, [array, 3.0], [COUNT], [gpu.sycl_device.max_work_group_size])
        assert (array == 9).all()


def expect_kernel_between_additions(gpu, scale, array, passed):
    for _ in range(200):
        array += 1
    gpu.submit_async(scale, [passed, 2.0], [COUNT])
    array += 1
    assert (array == 401).all()


def test_a_kernel_takes_its_turn_in_torchs_stream(gpu, scale, torch):
    for stream in torch.cuda.default_stream(), torch.cuda.Stream():
        with torch.cuda.stream(stream):
            tensor = torch.zeros(COUNT, device="cuda")
            expect_kernel_between_additions(gpu, scale, tensor, tensor)


@pytest.mark.parametrize("wrap", [lambda array: array, OnlyInterface], ids=["dlpack", "interface"])
def test_a_kernel_takes_its_turn_in_cupys_stream(gpu, scale, cupy, wrap):
    streams = cupy.cuda.Stream
    for stream in streams.null, streams(non_blocking=True), streams.ptds:
        with stream:
            array = cupy.zeros(COUNT, "f4")
            expect_kernel_between_additions(gpu, scale, array, wrap(array))


@pytest.mark.parametrize("kind", ["Device", "Shared", "Host"])
def test_memory_is_exported_without_a_copy(gpu, scale, torch, cupy, kind):
    memory = getattr(spoke.memory, "MemoryUSM" + kind)(4 * COUNT, queue=gpu)
    memory.copy_from_host(np.ones(COUNT, "f4"))
    gpu.submit_async(scale, [memory, 5.0], [COUNT])
    tensor = torch.from_dlpack(memory).view(torch.float32)
    assert tensor.data_ptr() == memory._pointer
    assert (tensor == 5).all()
    for array in cupy.from_dlpack(memory), cupy.asarray(memory):
        assert array.data.ptr == memory._pointer
        assert (array.view("f4") == 5).all()


def test_a_tensor_is_usm_if_the_gpu_reaches_it(gpu, scale, torch):
    tensor = torch.ones(8, device="cuda")
    assert spoke.memory.as_usm_memory(tensor)._pointer == tensor.data_ptr()
    pinned = torch.ones(4).pin_memory()
    gpu.submit(scale, [pinned, 2.0], [4])
    assert pinned.tolist() == [2] * 4
    with pytest.raises(ValueError, match="not contiguous"):
        gpu.submit(scale, [tensor[::2], 2.0], [4])
    with pytest.raises(ValueError, match="cannot reach"):
        gpu.submit(scale, [torch.ones(4), 2.0], [4])
