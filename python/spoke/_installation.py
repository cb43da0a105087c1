"""The package's folder is also an installation of Spoke, with bin, include and lib."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

PREFIX = os.path.dirname(os.path.abspath(__file__))


def get_include() -> str:
    """Returns the folder that holds the SYCL headers and those of the C API."""
    return os.path.join(PREFIX, "include")


def install_as_dpctl() -> None:
    """Makes ``import dpctl`` give this package for the rest of the process."""
    if sys.modules.get("dpctl", sys.modules["spoke"]) is not sys.modules["spoke"]:
        raise RuntimeError(
            "dpctl has already been imported, and its objects do not work with Spoke's. "
            "Call spoke.install_as_dpctl() before anything imports dpctl."
        )
    from . import enum_types  # noqa: F401 (so that it gets its other name too)

    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "spoke":
            sys.modules["dpctl" + name.removeprefix("spoke")] = module


def run_program(name: str, arguments: list[str]) -> NoReturn:
    """Replaces this process with one of Spoke's programs."""
    import signal

    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    path = os.path.join(PREFIX, "bin", name)
    os.execv(path, [path, *arguments])


def run_compiler() -> NoReturn:
    run_program("spoke++", sys.argv[1:])


def run_aot() -> NoReturn:
    run_program("spoke-aot", sys.argv[1:])


def run_sycl_ls() -> NoReturn:
    run_program("sycl-ls", sys.argv[1:])
