"""SyclTimer."""

from __future__ import annotations

import time

from ._sycl_queue import SyclQueue
from ._wrapper import wrong_type
from .utils import SequentialOrderManager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ._sycl_event import SyclEvent


class HostDeviceDuration:
    """A time by the host's clock and by the device's. It unpacks as a pair."""

    def __init__(self, host_dt: float, device_dt: float) -> None:
        self.host_dt = host_dt
        self.device_dt = device_dt

    def __iter__(self) -> Iterator[float]:
        return iter((self.host_dt, self.device_dt))

    def __repr__(self) -> str:
        return f"(host_dt={self.host_dt}, device_dt={self.device_dt})"


def _mark_with_barrier(queue: SyclQueue) -> SyclEvent:
    return queue.submit_barrier()


def _mark_in_order_manager(queue: SyclQueue) -> SyclEvent:
    order = SequentialOrderManager[queue]
    event = queue.submit_barrier(order.submitted_events)
    order.add_event_pair(event, event)
    return event


_MARKERS = {"queue_barrier": _mark_with_barrier, "order_manager": _mark_in_order_manager}


class SyclTimer:
    """Adds up the time of ``with timer(queue):`` blocks, in seconds times ``time_scale``."""

    def __init__(
        self,
        host_timer: Callable[[], float] = time.perf_counter,
        device_timer: str | None = None,
        time_scale: float = 1,
    ) -> None:
        if device_timer not in (None, *_MARKERS):
            raise ValueError(f"{device_timer!r} is not a device timer: {', '.join(_MARKERS)}.")
        self.timer = host_timer
        self.time_scale = time_scale
        self.queue: SyclQueue | None = None
        self.host_times: list[tuple[float, float]] = []
        self.bracketing_events: list[tuple[SyclEvent, SyclEvent]] = []
        self._mark = _MARKERS[device_timer or "queue_barrier"]
        self._open_blocks: list[tuple[SyclQueue, SyclEvent, float]] = []

    def __call__(self, queue: SyclQueue | None = None) -> SyclTimer:
        if not isinstance(queue, SyclQueue):
            raise wrong_type("queue", "a SyclQueue", queue)
        if not queue.has_enable_profiling:
            raise ValueError("the queue keeps no times. Make it with property='enable_profiling'.")
        self.queue = queue
        return self

    def __enter__(self) -> SyclTimer:
        if self.queue is None:
            raise ValueError("the timer has no queue. Write 'with timer(queue):'.")
        self._open_blocks.append((self.queue, self._mark(self.queue), self.timer()))
        return self

    def __exit__(self, *exception: object) -> None:
        queue, first, start = self._open_blocks.pop()
        self.bracketing_events.append((first, self._mark(queue)))
        self.host_times.append((start, self.timer()))

    @property
    def dt(self) -> HostDeviceDuration:
        """The time of all blocks so far. It waits for their commands."""
        seconds = sum(end - start for start, end in self.host_times)
        nanoseconds = sum(
            last.profiling_info_start - first.profiling_info_end
            for first, last in self.bracketing_events
        )
        return HostDeviceDuration(seconds * self.time_scale, nanoseconds * 1e-9 * self.time_scale)
