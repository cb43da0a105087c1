"""What becomes of unfinished work at exit and in a child of fork."""

import atexit
import os
import sys

from . import _native


def _finish_work() -> None:
    # Whoever pressed Ctrl-C wants the process to end now.
    if not isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
        _native.wait_for_all()


def register_hooks() -> None:
    atexit.register(_finish_work)
    os.register_at_fork(after_in_child=_native.forget_all)
