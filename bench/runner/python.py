"""Runs one script with Spoke's package and with dpctl, in turns, each in its own interpreter."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from .report import Report

SCRIPT = Path(__file__).resolve().parent.parent / "package/overheads.py"


def run(python: str, package: str, device: str) -> dict[str, float]:
    # Intel's wheels put their libraries where the loader does not look.
    libraries = [str(Path(python).absolute().parent.parent / "lib")] if package == "dpctl" else []
    libraries += filter(None, [os.environ.get("LD_LIBRARY_PATH")])
    settings = {**os.environ, "LD_LIBRARY_PATH": ":".join(libraries)}
    try:
        out = subprocess.check_output([python, SCRIPT, package, device], env=settings)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench/python: {package} did not run: {error}")
    figures: dict[str, float] = json.loads(out)
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spoke", help="a Python that has Spoke's package")
    parser.add_argument("dpctl", help="a Python that has dpctl")
    parser.add_argument("--device", default="cpu", help="a filter string (default: cpu)")
    parser.add_argument("--rounds", type=int, default=7, choices=range(1, 100), metavar="N")
    options = parser.parse_args()

    sides = [(options.spoke, "spoke"), (options.dpctl, "dpctl")]
    rounds = [[run(*side, options.device) for side in sides] for _ in range(options.rounds + 1)]
    del rounds[0]  # it filled the caches
    report = Report(["Spoke", "dpctl"])
    for name in rounds[0][0]:
        columns = zip(*rounds, strict=True)
        report.row(name, [statistics.median(each[name] for each in side) for side in columns])
    return 0
