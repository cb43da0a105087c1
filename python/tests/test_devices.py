import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import spoke


def run_module(*options):
    command = [sys.executable, "-m", "spoke", *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_devices_are_those_that_sycl_ls_lists():
    tool = Path(spoke.__file__).parent / "bin/sycl-ls"
    listed = json.loads(subprocess.run([tool, "--json"], capture_output=True, check=True).stdout)
    assert [(each["backend"], each["name"]) for each in listed["devices"]] == [
        (device.backend.name, device.name) for device in spoke.get_devices()
    ]


@pytest.mark.parametrize("backend", [True, False])
@pytest.mark.parametrize("kind", [True, False])
def test_a_filter_string_selects_its_device(device, backend, kind):
    again = spoke.SyclDevice(device.get_filter_string(backend, kind))
    assert again == device and hash(again) == hash(device)


def test_a_device_is_found_by_its_facts(device):
    assert spoke.get_devices()[device.get_device_id()] == device
    assert device in spoke.get_devices(device.backend, device.device_type.name.upper())
    assert device in device.sycl_platform.get_devices()
    assert device not in spoke.get_devices(backend="hip")
    assert device.is_gpu == (device.device_type is spoke.device_type.gpu)


def test_every_property_has_its_declared_type(device):
    for name, declared in spoke.SyclDevice.__annotations__.items():
        if name not in ("_handle", "composite_device"):
            assert declared.startswith(type(getattr(device, name)).__name__), name
    assert device.max_work_item_sizes3d[-1] == device.max_work_item_sizes1d[0]
    assert all(size & (size - 1) == 0 for size in device.sub_group_sizes)


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (spoke.SyclDevice, spoke.SyclDeviceCreationError),
        (spoke.SyclContext, spoke.SyclContextCreationError),
        (spoke.SyclQueue, spoke.SyclQueueCreationError),
        (spoke.SyclPlatform, ValueError),
    ],
)
def test_a_failed_selection_says_why(make, error):
    with pytest.raises(error, match=r"(?s)asks for 'gpu:99'.*refused by the selector"):
        make("gpu:99")
    with pytest.raises(error, match="opnecl"):
        make("opnecl:cpu")


def test_selection_by_aspects(cpu):
    assert spoke.select_device_with_aspects("cpu", ["gpu"]) == cpu.sycl_device
    with pytest.raises(spoke.SyclDeviceCreationError, match="lacks gpu"):
        spoke.select_device_with_aspects(["cpu", "gpu"])
    with pytest.raises(AttributeError, match="fp64"):
        spoke.select_device_with_aspects("fp65")


def test_sub_devices_have_a_parent_and_a_context_of_their_own(cpu):
    whole = cpu.sycl_device
    if whole.max_compute_units < 2:
        pytest.skip("the CPU has one compute unit")
    part = whole.create_sub_devices(partition=1)[0]
    assert whole.create_sub_devices(partition=[1] * whole.max_compute_units)[0] == part
    assert part.parent_device == part.get_unpartitioned_parent_device() == whole
    assert part.get_device_id() == whole.get_device_id()
    assert spoke.SyclQueue(part).sycl_context.get_devices() == [part]
    with pytest.raises(ValueError, match="not a root device"):
        part.get_filter_string()
    for rule in 0, [1, -1], 10**6:
        with pytest.raises(spoke.SyclSubDeviceCreationError, match="compute units"):
            whole.create_sub_devices(partition=rule)


def test_peer_access_is_enabled_or_refused(device):
    assert not device.can_access_peer(device)
    for peer in spoke.get_devices():
        if device.can_access_peer(peer):
            device.enable_peer_access(peer)
            with pytest.raises(spoke.SyclError, match="already"):
                device.enable_peer_access(peer)
            device.disable_peer_access(peer)
        else:
            with pytest.raises(ValueError, match="cannot access"):
                device.enable_peer_access(peer)


def test_queues_share_the_default_context(device):
    queue = spoke.SyclQueue(device, property=["in_order", "enable_profiling"])
    assert queue.is_in_order and queue.has_enable_profiling
    assert queue.sycl_context == spoke.SyclContext(device) == device.sycl_platform.default_context
    assert queue != spoke.SyclQueue(device)
    assert spoke.SyclContext([device]) != queue.sycl_context
    cached = spoke.get_device_cached_queue(device.filter_string)
    assert cached is spoke.get_device_cached_queue((queue.sycl_context, device))


def test_a_capsule_is_used_once(cpu):
    for original in cpu, cpu.sycl_context, cpu.submit_barrier():
        capsule = original._get_capsule()
        assert type(original)(capsule) == original
        assert f"used_{original.__name__}Ref" in repr(capsule)
        with pytest.raises(TypeError, match="unused capsule"):
            type(original)(capsule)


def test_handles_are_copied_but_not_pickled(cpu):
    assert copy.deepcopy([cpu]) == [cpu]
    with pytest.raises(TypeError, match="filter_string"):
        pickle.dumps(cpu)


def test_lsplatform_says_more_at_each_level(capsys):
    texts = []
    for verbosity in range(3):
        spoke.lsplatform(verbosity=verbosity)
        texts.append(capsys.readouterr().out)
    assert len(texts[0].splitlines()) == len(spoke.get_platforms())
    assert "Num Devices" in texts[1] and "Filter string" not in texts[1]
    assert all(device.filter_string in texts[2] for device in spoke.get_devices())
    with pytest.warns(UserWarning, match="verbosity"):
        spoke.lsplatform(3)


def test_the_module_explains_devices_and_finds_the_headers(monkeypatch):
    monkeypatch.setenv("ONEAPI_DEVICE_SELECTOR", "native_cpu:*")
    explanation = run_module()
    assert "[native_cpu:cpu]" in explanation and "opencl" in explanation
    assert Path(run_module("--include-dir").strip(), "sycl/sycl.hpp").is_file()
    assert run_module("--version").split() == ["spoke", spoke.__version__]
