import pytest

import spoke

DEVICES = spoke.get_devices()
assert DEVICES, "there is no device to test"


@pytest.fixture(params=DEVICES, ids=lambda device: device.filter_string)
def device(request):
    return request.param


@pytest.fixture
def queue(device):
    return spoke.get_device_cached_queue(device)


@pytest.fixture
def cpu():
    """A queue on Spoke's own CPU device, for what does not depend on the device."""
    if not spoke.get_devices("native_cpu"):
        pytest.skip("ONEAPI_DEVICE_SELECTOR hides native_cpu")
    return spoke.get_device_cached_queue("native_cpu")
