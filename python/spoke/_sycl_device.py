"""SyclDevice."""

from __future__ import annotations

from . import _native, _sycl_enums
from ._errors import SyclDeviceCreationError, SyclError, SyclSubDeviceCreationError
from ._wrapper import Wrapper, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from . import enum_types
    from ._sycl_platform import SyclPlatform

# Devices last as long as the process, and their facts do not change.
_known_facts: dict[_native.Device, dict[str, Any]] = {}


def _fact(descriptor: str) -> Any:
    def read(device: SyclDevice) -> object:
        return device._facts[descriptor]

    return property(read, doc=f"SYCL's {descriptor}.")


def listed_devices() -> list[SyclDevice]:
    return [SyclDevice._of(each) for owner in _native.Platform.all() for each in owner.devices()]


class SyclDevice(Wrapper):
    """A device: the default one, or the best that matches a filter such as ``"cuda:gpu:0"``."""

    _handle: _native.Device

    def __init__(self, arg: SyclDevice | str | None = None) -> None:
        try:
            if arg is None:
                self._handle = _native.Device.select_default()
            elif isinstance(arg, str):
                self._handle = _native.Device.select(arg)
            elif isinstance(arg, SyclDevice):
                self._handle = arg._handle
            else:
                raise wrong_type("the argument", "a filter string or a SyclDevice", arg)
        except SyclError as error:
            raise SyclDeviceCreationError(*error.args) from None

    @property
    def _facts(self) -> dict[str, Any]:
        facts = _known_facts.get(self._handle)
        if facts is None:
            facts = _known_facts[self._handle] = self._handle.facts()
        return facts

    name: str = _fact("name")
    vendor: str = _fact("vendor")
    driver_version: str = _fact("driver_version")
    is_cpu: bool = _fact("has_aspect_cpu")
    is_gpu: bool = _fact("has_aspect_gpu")
    is_accelerator: bool = _fact("has_aspect_accelerator")
    default_selector_score: int = _fact("default_selector_score")
    max_compute_units: int = _fact("max_compute_units")
    max_clock_frequency: int = _fact("max_clock_frequency")
    max_work_group_size: int = _fact("max_work_group_size")
    max_num_sub_groups: int = _fact("max_num_sub_groups")
    max_work_item_dims: int = _fact("max_work_item_dimensions")
    max_work_item_sizes1d: tuple[int] = _fact("max_work_item_sizes1d")
    max_work_item_sizes2d: tuple[int, int] = _fact("max_work_item_sizes2d")
    max_work_item_sizes3d: tuple[int, int, int] = _fact("max_work_item_sizes3d")
    sub_group_independent_forward_progress: bool = _fact("sub_group_independent_forward_progress")
    max_mem_alloc_size: int = _fact("max_mem_alloc_size")
    global_mem_size: int = _fact("global_mem_size")
    local_mem_size: int = _fact("local_mem_size")
    global_mem_cache_size: int = _fact("global_mem_cache_size")
    global_mem_cache_line_size: int = _fact("global_mem_cache_line_size")
    profiling_timer_resolution: int = _fact("profiling_timer_resolution")
    partition_max_sub_devices: int = _fact("partition_max_sub_devices")
    max_read_image_args: int = _fact("max_read_image_args")
    max_write_image_args: int = _fact("max_write_image_args")
    image_2d_max_width: int = _fact("image2d_max_width")
    image_2d_max_height: int = _fact("image2d_max_height")
    image_3d_max_width: int = _fact("image3d_max_width")
    image_3d_max_height: int = _fact("image3d_max_height")
    image_3d_max_depth: int = _fact("image3d_max_depth")

    preferred_vector_width_char: int = _fact("preferred_vector_width_char")
    preferred_vector_width_short: int = _fact("preferred_vector_width_short")
    preferred_vector_width_int: int = _fact("preferred_vector_width_int")
    preferred_vector_width_long: int = _fact("preferred_vector_width_long")
    preferred_vector_width_half: int = _fact("preferred_vector_width_half")
    preferred_vector_width_float: int = _fact("preferred_vector_width_float")
    preferred_vector_width_double: int = _fact("preferred_vector_width_double")
    native_vector_width_char: int = _fact("native_vector_width_char")
    native_vector_width_short: int = _fact("native_vector_width_short")
    native_vector_width_int: int = _fact("native_vector_width_int")
    native_vector_width_long: int = _fact("native_vector_width_long")
    native_vector_width_half: int = _fact("native_vector_width_half")
    native_vector_width_float: int = _fact("native_vector_width_float")
    native_vector_width_double: int = _fact("native_vector_width_double")

    has_aspect_cpu: bool = _fact("has_aspect_cpu")
    has_aspect_gpu: bool = _fact("has_aspect_gpu")
    has_aspect_accelerator: bool = _fact("has_aspect_accelerator")
    has_aspect_custom: bool = _fact("has_aspect_custom")
    has_aspect_emulated: bool = _fact("has_aspect_emulated")
    has_aspect_host_debuggable: bool = _fact("has_aspect_host_debuggable")
    has_aspect_fp16: bool = _fact("has_aspect_fp16")
    has_aspect_fp64: bool = _fact("has_aspect_fp64")
    has_aspect_atomic64: bool = _fact("has_aspect_atomic64")
    has_aspect_image: bool = _fact("has_aspect_image")
    has_aspect_online_compiler: bool = _fact("has_aspect_online_compiler")
    has_aspect_online_linker: bool = _fact("has_aspect_online_linker")
    has_aspect_queue_profiling: bool = _fact("has_aspect_queue_profiling")
    has_aspect_usm_device_allocations: bool = _fact("has_aspect_usm_device_allocations")
    has_aspect_usm_host_allocations: bool = _fact("has_aspect_usm_host_allocations")
    has_aspect_usm_shared_allocations: bool = _fact("has_aspect_usm_shared_allocations")
    has_aspect_usm_system_allocations: bool = _fact("has_aspect_usm_system_allocations")
    has_aspect_usm_atomic_host_allocations: bool = _fact("has_aspect_usm_atomic_host_allocations")
    has_aspect_usm_atomic_shared_allocations: bool = _fact(
        "has_aspect_usm_atomic_shared_allocations"
    )

    # Spoke lists no composite devices.
    has_aspect_is_component = False
    has_aspect_is_composite = False
    composite_device: SyclDevice | None = None

    def component_devices(self) -> list[SyclDevice]:
        return []

    @property
    def _backend(self) -> str:
        return _sycl_enums.BACKENDS[self._handle.platform().backend()]

    @property
    def backend(self) -> enum_types.backend_type:
        from . import enum_types

        return enum_types.backend_type[self._backend]

    @property
    def device_type(self) -> enum_types.device_type:
        from . import enum_types

        return enum_types.device_type[_sycl_enums.DEVICE_TYPES[self._facts["device_type"]]]

    @property
    def global_mem_cache_type(self) -> enum_types.global_mem_cache_type:
        from . import enum_types

        number = self._facts["global_mem_cache_type"]
        return enum_types.global_mem_cache_type[_sycl_enums.CACHE_TYPES[number]]

    @property
    def sub_group_sizes(self) -> list[int]:
        return list(self._facts["sub_group_sizes"])

    @property
    def max_work_item_sizes(self) -> tuple[int, int, int]:
        """Deprecated: use max_work_item_sizes3d."""
        import warnings

        message = "max_work_item_sizes is deprecated. Use max_work_item_sizes3d."
        warnings.warn(message, DeprecationWarning, stacklevel=2)
        return self.max_work_item_sizes3d

    @property
    def sycl_platform(self) -> SyclPlatform:
        from ._sycl_platform import SyclPlatform

        return SyclPlatform._of(self._handle.platform())

    @property
    def parent_device(self) -> SyclDevice | None:
        """The device that this one is a part of, or None."""
        parent = self._handle.parent()
        return None if parent is None else SyclDevice._of(parent)

    def get_unpartitioned_parent_device(self) -> SyclDevice:
        parent = self.parent_device
        return self if parent is None else parent.get_unpartitioned_parent_device()

    def create_sub_devices(self, *, partition: int | str | Iterable[int]) -> list[SyclDevice]:
        """Divides by a number of compute units, by a list of them, or along a domain ("numa")."""
        try:
            return [SyclDevice._of(part) for part in self._partition(partition)]
        except SyclError as error:
            raise SyclSubDeviceCreationError(*error.args) from None

    def _partition(self, rule: Any) -> list[_native.Device]:
        if isinstance(rule, str):
            domains = _sycl_enums.AFFINITY_DOMAINS
            if rule not in domains:
                raise ValueError(f"{rule!r} is not an affinity domain: {', '.join(domains)}.")
            return self._handle.partition_by_affinity(domains.index(rule))
        is_list = hasattr(rule, "__iter__")
        counts = [int(count) for count in rule] if is_list else [int(rule)]
        if not counts:
            raise ValueError("the list of compute units is empty. Give a count for each part.")
        if not all(0 < count < 2**32 for count in counts):
            raise SyclError(
                f"cannot partition '{self.name}' by {rule!r}: each part needs from 1 to "
                f"{self.max_compute_units} compute units."
            )
        if not is_list:
            return self._handle.partition_equally(counts[0])
        # More devices can be divided equally than by counts.
        if len(set(counts)) == 1 and sum(counts) == self.max_compute_units:
            return self._handle.partition_equally(counts[0])
        return self._handle.partition_by_counts(counts)

    def get_device_id(self) -> int:
        """Returns the position in get_devices() of this device, or of the one it is a part of."""
        listed, parent = listed_devices(), self.parent_device
        return listed.index(self) if self in listed or parent is None else parent.get_device_id()

    @property
    def filter_string(self) -> str:
        """A filter that selects this device, such as ``"opencl:cpu:0"``."""
        return self.get_filter_string()

    def get_filter_string(
        self, include_backend: bool = True, include_device_type: bool = True
    ) -> str:
        def words(device: SyclDevice) -> list[str]:
            backend = [device.backend.name] if include_backend else []
            return backend + ([device.device_type.name] if include_device_type else [])

        alike = [device for device in listed_devices() if words(device) == words(self)]
        if self not in alike:
            raise ValueError("this SyclDevice is not a root device, so no filter selects it.")
        return ":".join([*words(self), str(alike.index(self))])

    def can_access_peer(self, peer: SyclDevice, value: str = "access_supported") -> bool:
        """Says whether this device can use another's memory, or with "atomics_supported" also
        update it atomically. A device is not its own peer."""
        if not isinstance(value, str):
            raise wrong_type("value", "a str", value)
        if value not in ("access_supported", "atomics_supported"):
            raise ValueError(
                f"value must be 'access_supported' or 'atomics_supported', not {value!r}."
            )
        if not isinstance(peer, SyclDevice):
            raise wrong_type("peer", "a SyclDevice", peer)
        atomics = value == "atomics_supported"
        return self != peer and self._handle.can_access_peer(peer._handle, atomics)

    def enable_peer_access(self, peer: SyclDevice) -> None:
        """Lets this device's kernels use the device memory of another."""
        self._handle.enable_peer_access(self._as_peer(peer))

    def disable_peer_access(self, peer: SyclDevice) -> None:
        self._handle.disable_peer_access(self._as_peer(peer))

    def _as_peer(self, peer: SyclDevice) -> _native.Device:
        if not self.can_access_peer(peer):
            raise ValueError(
                f"{self._label} cannot access {'itself' if self == peer else peer._label} as a "
                "peer. Ask can_access_peer first."
            )
        return peer._handle

    @property
    def _label(self) -> str:
        return f"'{self.name}' ({self._backend})"

    def print_device_info(self) -> None:
        is_listed = self in listed_devices()
        for title, value in (
            ("Name", self.name),
            ("Driver version", self.driver_version),
            ("Vendor", self.vendor),
            ("Filter string", self.filter_string if is_listed else "none: a sub-device"),
        ):
            print(f"    {title:<16}{value}")
        print()

    def __repr__(self) -> str:
        facts = f"{self.backend}, {self.device_type}, {self.name}"
        return f"<spoke.SyclDevice [{facts}] at {id(self):#x}>"
