"""Draws ratios as bars on a logarithmic scale, in SVG."""

import math
import statistics
from collections.abc import Mapping
from html import escape

WIDTH = 720
LABELS_WIDTH = 170
FIGURES_WIDTH = 50
HEADING_HEIGHT = 56
ROW_HEIGHT = 16
AHEAD, BEHIND, MEAN, GRID = "#2b7bba", "#d1603d", "#17456b", "#cccccc"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(ratios: Mapping[str, float], heading: str) -> str:
    """The largest ratio comes first, and the geometric mean last."""
    rows = [
        (name, ratio, AHEAD if ratio >= 1 else BEHIND)
        for name, ratio in sorted(ratios.items(), key=lambda row: -row[1])
    ]
    rows.append(("geometric mean", statistics.geometric_mean(ratios.values()), MEAN))
    lowest = min(-1, math.floor(math.log2(min(ratios.values()))))
    highest = max(1, math.ceil(math.log2(max(ratios.values()))))
    height = HEADING_HEIGHT + ROW_HEIGHT * len(rows) + 8

    def place(ratio: float) -> float:
        share = (math.log2(ratio) - lowest) / (highest - lowest)
        return LABELS_WIDTH + share * (WIDTH - LABELS_WIDTH - FIGURES_WIDTH)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(8, 20, heading),
    ]
    for power in range(lowest, highest + 1):
        x = place(2.0**power)
        colour = "black" if power == 0 else GRID
        parts.append(f'<path d="M{x:.1f} {HEADING_HEIGHT - 6}V{height - 4}" stroke="{colour}"/>')
        parts.append(text(x, HEADING_HEIGHT - 12, f"{2.0**power:g}x", "middle"))
    for index, (name, ratio, colour) in enumerate(rows):
        top = HEADING_HEIGHT + ROW_HEIGHT * index
        left, right = sorted((place(1), place(ratio)))
        parts.append(text(LABELS_WIDTH - 8, top + 11, name, "end"))
        parts.append(
            f'<rect x="{left:.1f}" y="{top + 1}" width="{right - left:.1f}" '
            f'height="{ROW_HEIGHT - 4}" fill="{colour}"/>'
        )
        parts.append(text(right + 4, top + 11, f"{ratio:.2f}"))
    return "\n".join([*parts, "</svg>\n"])
