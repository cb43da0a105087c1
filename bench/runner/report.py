"""Prints results as they come."""

import statistics
from collections.abc import Sequence

NAME_WIDTH = 22
COLUMN_WIDTH = 12


def format_seconds(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.2f} {unit}"
    return f"{seconds * 1e9:.1f} ns"


def format_bytes(count: float) -> str:
    return f"{count / 1e6:.1f} MB"


class Report:
    """A table of Spoke's figures and at most one peer's. A ratio above 1 is in Spoke's favour."""

    def __init__(self, titles: Sequence[str]) -> None:
        self.failures: list[str] = []
        self.ratios: dict[str, float] = {}
        self._columns = len(titles)
        self._print("", [*titles, "ratio"] if len(titles) > 1 else titles)

    def row(self, name: str, figures: Sequence[float], in_bytes: bool = False) -> None:
        cells = [(format_bytes if in_bytes else format_seconds)(figure) for figure in figures]
        if len(figures) > 1:
            self.ratios[name] = figures[1] / figures[0]
            cells.append(f"{self.ratios[name]:.2f}")
        self._print(name, cells)

    def mean(self, rows: Sequence[Sequence[float]]) -> None:
        ratios = [figures[1] / figures[0] for figures in rows if len(figures) > 1]
        if len(ratios) > 1:
            cells = [""] * self._columns + [f"{statistics.geometric_mean(ratios):.2f}"]
            self._print(f"geometric mean of {len(ratios)}", cells)
        if rows:
            print()

    def failure(self, name: str, reason: str) -> None:
        self.failures.append(name)
        print(f"{name:<{NAME_WIDTH}}{reason}", flush=True)

    @staticmethod
    def _print(name: str, cells: Sequence[str]) -> None:
        line = "".join(f"{cell:>{COLUMN_WIDTH}}" for cell in cells)
        print(f"{name:<{NAME_WIDTH}}{line}", flush=True)
