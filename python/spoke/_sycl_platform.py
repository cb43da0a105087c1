"""SyclPlatform, and the listing of platforms."""

from __future__ import annotations

from . import _native, _selection
from ._errors import SyclContextCreationError, SyclError
from ._sycl_context import SyclContext
from ._sycl_device import SyclDevice
from ._wrapper import Wrapper, type_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import enum_types


class SyclPlatform(Wrapper):
    """The platform of the default device, or of the one that a filter string selects."""

    _handle: _native.Platform

    def __init__(self, arg: SyclPlatform | str | None = None) -> None:
        if isinstance(arg, SyclPlatform):
            self._handle = arg._handle
        elif arg is None or isinstance(arg, str):
            try:
                self._handle = SyclDevice(arg)._handle.platform()
            except SyclError as error:
                raise ValueError(*error.args) from None
        else:
            raise ValueError(f"a platform is chosen by a filter string, not by {type_name(arg)}.")

    @property
    def name(self) -> str:
        return self._handle.name()

    @property
    def vendor(self) -> str:
        return self._handle.vendor()

    @property
    def version(self) -> str:
        return self._handle.version()

    @property
    def backend(self) -> enum_types.backend_type:
        return SyclDevice._of(self._handle.devices()[0]).backend

    @property
    def default_context(self) -> SyclContext:
        """The context that queues share unless they are given one."""
        try:
            return SyclContext._of(self._handle.default_context())
        except SyclError as error:
            raise SyclContextCreationError(*error.args) from None

    def get_devices(self, device_type: enum_types.device_type | str = "all") -> list[SyclDevice]:
        of_type = _selection.get_devices(device_type=device_type)
        return [device for device in of_type if device.sycl_platform == self]

    def get_composite_devices(self) -> list[SyclDevice]:
        return _selection.get_composite_devices()

    def print_platform_info(self, verbosity: int = 0) -> None:
        """Prints a line, or with 1 a table, or with 2 the devices too."""
        verbosity = _checked(verbosity)
        if verbosity == 0:
            print(self.name, self.version)
            return
        devices = self.get_devices()
        for title, value in (
            ("Name", self.name),
            ("Version", self.version),
            ("Vendor", self.vendor),
            ("Backend", self.backend.name),
            ("Num Devices", len(devices)),
        ):
            print(f"    {title:<12}{value}")
        for number, device in enumerate(devices if verbosity == 2 else []):
            print(f"      # {number}")
            print(f"        {'Name':<20}{device.name}")
            print(f"        {'Version':<20}{device.driver_version}")
            print(f"        {'Filter string':<20}{device.filter_string}")

    def __repr__(self) -> str:
        facts = f"{self.name}, {self.vendor}, {self.version}"
        return f"<spoke.SyclPlatform [{facts}] at {id(self):#x}>"


def _checked(verbosity: object) -> int:
    if isinstance(verbosity, int) and 0 <= verbosity <= 2:
        return verbosity
    import warnings

    warnings.warn(f"verbosity must be 0, 1 or 2, not {verbosity!r}. Using 0.", stacklevel=3)
    return 0


def get_platforms() -> list[SyclPlatform]:
    return [SyclPlatform._of(each) for each in _native.Platform.all()]


def lsplatform(verbosity: int = 0) -> None:
    """Prints every platform, as SyclPlatform.print_platform_info does."""
    verbosity = _checked(verbosity)
    for number, platform in enumerate(get_platforms()):
        if verbosity:
            print(f"Platform  {number} ::")
        platform.print_platform_info(verbosity)
