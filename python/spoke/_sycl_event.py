"""SyclEvent."""

from __future__ import annotations

from . import _native, _sycl_enums
from ._wrapper import Wrapper, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import CapsuleType

    from . import enum_types


def handles_of(events: Iterable[SyclEvent] | None) -> list[_native.Event]:
    if events is None:
        return []
    if not hasattr(events, "__iter__"):
        raise wrong_type("the events", "a list of SyclEvent", events)
    handles = []
    for event in events:
        if not isinstance(event, SyclEvent):
            raise wrong_type("each event", "a SyclEvent", event)
        handles.append(event._handle)
    return handles


class SyclEvent(Wrapper):
    """The end of a command. One that is made without a capsule has already been reached."""

    _handle: _native.Event

    def __init__(self, arg: CapsuleType | None = None) -> None:
        handle = _native.Event() if arg is None else _native.Event.from_capsule(arg)
        if handle is None:
            raise wrong_type("the argument", "an unused capsule", arg)
        self._handle = handle

    def wait(self) -> None:
        """Waits for the command, and raises SyclAsynchronousError if it failed."""
        self._handle.wait()

    @staticmethod
    def wait_for(event: SyclEvent | Iterable[SyclEvent]) -> None:
        for handle in handles_of([event] if isinstance(event, SyclEvent) else event):
            handle.wait()

    @property
    def execution_status(self) -> enum_types.event_status_type:
        from . import enum_types

        return enum_types.event_status_type[_sycl_enums.EVENT_STATES[self._handle.status()]]

    @property
    def backend(self) -> enum_types.backend_type:
        from . import enum_types

        return enum_types.backend_type[_sycl_enums.BACKENDS[self._handle.backend()]]

    def get_wait_list(self) -> list[SyclEvent]:
        """Returns the events that the command was to follow. Finished ones may be missing."""
        return [SyclEvent._of(each) for each in self._handle.wait_list()]

    @property
    def profiling_info_submit(self) -> int:
        """When the command was submitted, in nanoseconds. Its queue needs "enable_profiling"."""
        return self._handle.submit_time()

    @property
    def profiling_info_start(self) -> int:
        return self._handle.start_time()

    @property
    def profiling_info_end(self) -> int:
        return self._handle.end_time()

    def _get_capsule(self) -> CapsuleType:
        return self._handle.to_capsule()

    def __repr__(self) -> str:
        return f"<spoke.SyclEvent at {id(self):#x}>"
