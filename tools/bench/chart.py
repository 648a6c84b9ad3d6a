#!/usr/bin/env python3
"""Draw the chart: tools/bench.sh --json | tools/bench/chart.py > docs/performance.svg"""

from __future__ import annotations

import html
import json
import sys
from collections.abc import Iterator
from typing import Any

SERIES = (
    ("p50_ms", "Percept, whole step", "#1f6feb"),
    ("baseline_p50_ms", "Grid and Embree, sight alone", "#6e7781"),
    ("embree_stream_p50_ms", "The same with Embree streams", "#afb8c1"),
)
WIDTH, LEFT, BAR, UNIT, TOP, GAP = 720, 110, 18, 420, 60, 14


def text(x: float, y: float, words: str) -> str:
    """Return a label."""
    return f'<text x="{x:.0f}" y="{y:.0f}">{html.escape(words)}</text>'


def bar(x: float, y: float, width: float, height: float, colour: str) -> str:
    """Return a rectangle."""
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height}" fill="{colour}"/>'


def draw(rows: list[dict[str, Any]]) -> Iterator[str]:
    """Yield the lines of an SVG with a group of bars for each workload."""
    group = len(SERIES) * BAR + GAP
    height = TOP + len(rows) * group
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="12">'
    )
    yield bar(0, 0, WIDTH, height, "#fff")
    yield text(10, 20, "Median time for a frame, each group scaled to its longest bar")
    for place, (_, name, colour) in enumerate(SERIES):
        yield bar(10 + place * 230, 32, 12, 12, colour)
        yield text(28 + place * 230, 42, name)
    for number, row in enumerate(rows):
        top = TOP + number * group
        longest = max(row.get(key, 0) for key, _, _ in SERIES)
        yield text(10, top + 1.7 * BAR, row["workload"])
        for place, (key, _, colour) in enumerate(SERIES):
            if key in row:
                width = UNIT * row[key] / longest
                yield bar(LEFT, top + place * BAR, width, BAR - 3, colour)
                yield text(LEFT + width + 6, top + place * BAR + 12, f"{row[key]:.3g} ms")
    yield "</svg>"


def main() -> None:
    """Read JSON lines from standard input, and print the chart."""
    rows = [row for row in map(json.loads, sys.stdin) if "workload" in row]
    if not rows:
        sys.exit("chart.py: standard input has no line with a workload")
    print("\n".join(draw(rows)))


if __name__ == "__main__":
    main()
