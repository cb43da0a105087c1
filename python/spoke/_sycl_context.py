"""SyclContext."""

from __future__ import annotations

from . import _native
from ._errors import SyclContextCreationError, SyclError
from ._sycl_device import SyclDevice
from ._wrapper import Wrapper, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import CapsuleType


def _context_for(arg: object) -> _native.Context:
    if isinstance(arg, SyclContext):
        return arg._handle
    if arg is None or isinstance(arg, (SyclDevice, str)):
        device = SyclDevice(arg)._handle
        # In its parent's context, an OpenCL sub-device would run on the whole parent.
        if device.parent() is not None and device not in device.platform().devices():
            return _native.Context.create([device])
        return device.platform().default_context()
    if isinstance(arg, (list, tuple)) and arg and all(isinstance(each, SyclDevice) for each in arg):
        return _native.Context.create([each._handle for each in arg])
    if held := _native.Context.from_capsule(arg):
        return held
    expected = "a filter string, one or more SyclDevice objects, or an unused capsule"
    raise wrong_type("the argument", expected, arg)


class SyclContext(Wrapper):
    """Devices that share memory and programs.

    A device or a filter string gives its platform's default context. A list of devices or a
    sub-device gives a new one.
    """

    _handle: _native.Context

    def __init__(
        self, arg: SyclContext | SyclDevice | str | Sequence[SyclDevice] | CapsuleType | None = None
    ) -> None:
        try:
            self._handle = _context_for(arg)
        except SyclError as error:
            raise SyclContextCreationError(*error.args) from None

    def get_devices(self) -> list[SyclDevice]:
        return [SyclDevice._of(each) for each in self._handle.devices()]

    @property
    def device_count(self) -> int:
        return len(self._handle.devices())

    def _get_capsule(self) -> CapsuleType:
        return self._handle.to_capsule()

    def __repr__(self) -> str:
        devices = f" for {self.device_count} devices" if self.device_count > 1 else ""
        return f"<spoke.SyclContext{devices} at {id(self):#x}>"
