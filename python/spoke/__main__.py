"""Lists Spoke's devices and says why any is missing, or prints what a build needs."""

import argparse
import os
import warnings

from . import __version__
from ._installation import PREFIX, get_include, run_program
from ._sycl_platform import lsplatform

_LIBRARIES = os.path.join(PREFIX, "lib")

# Options, with their help and what they print.
_LOCATIONS = {
    "--includes": ("the compiler's option for the headers", f"-I {get_include()}"),
    "--include-dir": ("the folder of the headers", get_include()),
    "--cmakedir": ("the folder for -DSpoke_DIR", os.path.join(_LIBRARIES, "cmake", "Spoke")),
    "--library": (
        "the linker's options for the C API",
        f"-L {_LIBRARIES} -Wl,-rpath,{_LIBRARIES} -lDPCTLSyclInterface",
    ),
    "--library-dir": ("the folder of the libraries", _LIBRARIES),
}
_LISTINGS = [("-s", "--summary"), ("-l", "--long-list"), ("-f", "--full-list")]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m spoke", description=__doc__)
    for verbosity, names in enumerate(_LISTINGS):
        text = f"print lsplatform(verbosity={verbosity})"
        parser.add_argument(
            *names, dest="levels", action="append_const", const=verbosity, help=text
        )
    for name, (text, _) in _LOCATIONS.items():
        parser.add_argument(name, dest="asked", action="append_const", const=name, help=text)
    parser.add_argument("--version", action="version", version=f"spoke {__version__}")
    options = parser.parse_args()

    if options.levels:
        if options.asked:
            verb = "is" if len(options.asked) == 1 else "are"
            warnings.warn(f"{' and '.join(options.asked)} {verb} being ignored.", stacklevel=1)
        lsplatform(max(options.levels))
    elif options.asked:
        for name in options.asked:
            print(_LOCATIONS[name][1])
    else:
        run_program("sycl-ls", ["--explain"])  # it survives drivers that crash or hang


if __name__ == "__main__":
    main()
