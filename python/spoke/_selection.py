"""Listing and choosing devices."""

from __future__ import annotations

from ._errors import SyclDeviceCreationError
from ._sycl_device import SyclDevice, listed_devices
from ._wrapper import wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from enum import Enum

    from . import enum_types


def _word(choice: Enum | str, enumeration: type[Enum]) -> str:
    if isinstance(choice, str):
        return choice.strip().lower()
    if isinstance(choice, enumeration):
        return choice.name
    raise wrong_type("the choice", f"a str or a {enumeration.__name__}", choice)


def get_devices(
    backend: enum_types.backend_type | str = "all",
    device_type: enum_types.device_type | str = "all",
) -> list[SyclDevice]:
    """Returns the devices of a backend and a type. An unknown name matches none."""
    from . import enum_types

    wanted_backend = _word(backend, enum_types.backend_type)
    wanted_type = _word(device_type, enum_types.device_type)
    return [
        device
        for device in listed_devices()
        if wanted_backend in ("all", device.backend.name)
        and wanted_type in ("all", device.device_type.name)
    ]


def get_num_devices(
    backend: enum_types.backend_type | str = "all",
    device_type: enum_types.device_type | str = "all",
) -> int:
    return len(get_devices(backend, device_type))


def get_composite_devices() -> list[SyclDevice]:
    """Spoke lists no composite devices."""
    return []


def has_cpu_devices() -> bool:
    return bool(get_devices(device_type="cpu"))


def has_gpu_devices() -> bool:
    return bool(get_devices(device_type="gpu"))


def has_accelerator_devices() -> bool:
    return bool(get_devices(device_type="accelerator"))


def select_default_device() -> SyclDevice:
    return SyclDevice()


def select_cpu_device() -> SyclDevice:
    return SyclDevice("cpu")


def select_gpu_device() -> SyclDevice:
    return SyclDevice("gpu")


def select_accelerator_device() -> SyclDevice:
    return SyclDevice("accelerator")


def _aspect_names(aspects: Sequence[str]) -> list[str]:
    names = [aspects] if isinstance(aspects, str) else list(aspects)
    for name in names:
        if not isinstance(name, str):
            raise wrong_type("an aspect", "a str", name)
        if not hasattr(SyclDevice, "has_aspect_" + name):
            known = [each[11:] for each in vars(SyclDevice) if each.startswith("has_aspect_")]
            raise AttributeError(f"{name!r} is not an aspect: {', '.join(known)}.")
    return names


def select_device_with_aspects(
    required_aspects: Sequence[str], excluded_aspects: Sequence[str] | None = None
) -> SyclDevice:
    """Returns the best device that has all of some aspects, such as "fp64", and none of others."""
    required = _aspect_names(required_aspects)
    excluded = _aspect_names([] if excluded_aspects is None else excluded_aspects)

    def objections(device: SyclDevice) -> list[str]:
        lacks = [f"lacks {name}" for name in required if not getattr(device, "has_aspect_" + name)]
        return lacks + [f"has {name}" for name in excluded if getattr(device, "has_aspect_" + name)]

    devices = listed_devices()
    if suitable := [device for device in devices if not objections(device)]:
        return max(suitable, key=lambda device: device.default_selector_score)
    reasons = "".join(f"\n  {each._label} {' and '.join(objections(each))}." for each in devices)
    raise SyclDeviceCreationError(
        f"no device has all of {required} and none of {excluded}.{reasons}"
    )
