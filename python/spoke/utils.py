"""Ordering of commands, and the helpers that dpctl has for Intel's tools."""

from __future__ import annotations

import os

from ._sycl_device import SyclDevice
from ._sycl_event import SyclEvent, handles_of
from ._sycl_queue import SyclQueue
from ._wrapper import wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

__all__ = ["SequentialOrderManager", "intel_device_info", "onetrace_enabled"]


def _unfinished(events: list[SyclEvent]) -> list[SyclEvent]:
    return [each for each in events if each.execution_status.name != "complete"]


def _as_list(events: SyclEvent | Sequence[SyclEvent]) -> list[SyclEvent]:
    handles = handles_of([events] if isinstance(events, SyclEvent) else events)
    return [SyclEvent._of(handle) for handle in handles]


class _SequentialOrderManager:
    """The unfinished events of one queue, for each new command to depend on."""

    def __init__(self) -> None:
        self._host_tasks: list[SyclEvent] = []
        self._submitted: list[SyclEvent] = []

    def add_event_pair(
        self,
        host_task_ev: SyclEvent | Sequence[SyclEvent],
        comp_ev: SyclEvent | Sequence[SyclEvent],
    ) -> None:
        self._host_tasks = _unfinished(self._host_tasks + _as_list(host_task_ev))
        self._submitted = _unfinished(self._submitted + _as_list(comp_ev))

    @property
    def host_task_events(self) -> list[SyclEvent]:
        return _unfinished(self._host_tasks)

    @property
    def submitted_events(self) -> list[SyclEvent]:
        return _unfinished(self._submitted)

    @property
    def num_host_task_events(self) -> int:
        return len(self.host_task_events)

    @property
    def num_submitted_events(self) -> int:
        return len(self.submitted_events)

    def wait(self) -> None:
        SyclEvent.wait_for(self._submitted + self._host_tasks)

    def __copy__(self) -> _SequentialOrderManager:
        other = _SequentialOrderManager()
        other.add_event_pair(self._host_tasks, self._submitted)
        return other


class _OrderManagers:
    """``SequentialOrderManager[queue]`` is that queue's manager."""

    def __init__(self) -> None:
        self._by_queue: dict[SyclQueue, _SequentialOrderManager] = {}

    def __getitem__(self, q: SyclQueue) -> _SequentialOrderManager:
        if not isinstance(q, SyclQueue):
            raise wrong_type("the key", "a SyclQueue", q)
        return self._by_queue.setdefault(q, _SequentialOrderManager())

    def clear(self) -> None:
        """Waits for every manager's events, and forgets the managers."""
        while self._by_queue:
            self._by_queue.popitem()[1].wait()


SequentialOrderManager = _OrderManagers()


def intel_device_info(dev: SyclDevice, /) -> dict[str, int]:
    """Returns the descriptors of sycl_ext_intel_device_info that a device reports: none."""
    if not isinstance(dev, SyclDevice):
        raise wrong_type("dev", "a SyclDevice", dev)
    return {}


class onetrace_enabled:
    """Within its ``with`` block, Intel's onetrace collects if it was told to wait for that."""

    _SETTING = "PTI_ENABLE_COLLECTION"

    def __enter__(self) -> None:
        if "onetrace_tool" not in os.environ.get("LD_PRELOAD", ""):
            import warnings

            message = "onetrace did not start this process, so nothing will be collected."
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        self._before = os.environ.get(self._SETTING)
        os.environ[self._SETTING] = "1"

    def __exit__(self, *exception: object) -> None:
        if self._before is None:
            os.environ.pop(self._SETTING, None)
        else:
            os.environ[self._SETTING] = self._before
