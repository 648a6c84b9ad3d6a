#!/usr/bin/env python3
"""Prints a scene for the example game: a player and guards on the floors of any OBJ level."""

import argparse
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

SPOTS = 800
GUARDS = 5
WALK_LENGTHS_M = (8.0, 4.0, 1.5)
WALK_MPS = 1.2
HEADINGS = [turn * math.pi / 4 for turn in range(8)]


class Point(NamedTuple):
    x: float
    y: float
    z: float

    def up(self, height_m: float) -> "Point":
        return self._replace(y=self.y + height_m)

    def ahead(self, heading: float, distance_m: float) -> "Point":
        return Point(self.x + distance_m * math.cos(heading), self.y,
                     self.z + distance_m * math.sin(heading))

    def towards(self, other: "Point", share: float) -> "Point":
        return Point(*(a + (b - a) * share for a, b in zip(self, other)))


Line = tuple[Point, Point]
Triangle = tuple[Point, Point, Point]
Demand = tuple[Line, bool]  # a line, and whether it should be clear


class Level(NamedTuple):
    percept: str
    path: Path

    def count_met(self, groups: Sequence[Sequence[Demand]]) -> list[int]:
        """How many of each group's demands the level meets, from one run of `percept los`."""
        if not groups:
            return []
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as rays:
            for group in groups:
                for (start, end), _ in group:
                    print(",".join(f"{value:.3f}" for value in (*start, *end)), file=rays)
            rays.flush()
            output = subprocess.check_output([self.percept, "los", self.path, rays.name])
        answers = iter(output.splitlines())
        return [sum((next(answers) == b"clear") == clear for _, clear in group)
                for group in groups]

    def meets(self, groups: Sequence[Sequence[Demand]]) -> list[bool]:
        return [met == len(group) for met, group in zip(self.count_met(groups), groups)]


def triangles(path: Path) -> Iterator[Triangle]:
    """Its callers cook the level first, which reports any fault in the file."""
    vertices: list[Point] = []
    text = path.read_text(encoding="utf-8-sig", errors="replace").replace("\\\n", " ")
    for line in text.splitlines():
        kind, *words = line.partition("#")[0].split() or [""]
        if kind == "v":
            vertices.append(Point(*map(float, words[:3])))
        elif kind == "f":
            indices = [int(word.partition("/")[0]) for word in words]
            first, *rest = [vertices[index - 1 if index > 0 else index] for index in indices]
            for second, third in zip(rest, rest[1:]):
                yield first, second, third


def floor_area(triangle: Triangle) -> float:
    """Positive if it faces up, negative if down, and 0 if it is steep."""
    a, b, c = triangle
    u, v = [q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)]
    normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    return normal[1] / 2 if abs(normal[1]) > 0.8 * math.hypot(*normal) else 0


def standing_spots(level: Level, chance: random.Random) -> list[Point]:
    """Points with room to stand. The most walled-in come first, and so roofs come last."""
    faces = [(face, floor_area(face)) for face in triangles(level.path)]
    floors = ([(face, area) for face, area in faces if area > 0]
              or [(face, -area) for face, area in faces if area < 0])
    if not floors:
        return []
    chosen = chance.choices([face for face, _ in floors], [area for _, area in floors], k=SPOTS)
    spots = [a.towards(b.towards(c, chance.random()), math.sqrt(chance.random()))
             for a, b, c in chosen]
    roomy = level.meets([
        [((spot.up(0.1), spot.up(1.9)), True)]
        + [((spot.up(1), spot.up(1).ahead(heading, 0.4)), True) for heading in HEADINGS]
        for spot in spots])
    spots = [spot for spot, fits in zip(spots, roomy) if fits]
    walls = level.count_met([
        [((spot.up(1.6), spot.up(1.6).ahead(heading, 40)), False) for heading in HEADINGS]
        for spot in spots])
    return [spot for _, spot in sorted(zip(walls, spots), key=lambda pair: -pair[0])]


def walks(level: Level, spots: Sequence[Point], length_m: float) -> list[Line]:
    """Straight walks with nothing in the way, and floor all along."""
    def demands(start: Point, end: Point) -> list[Demand]:
        steps = [start.towards(end, step / 12) for step in range(1, 13)]
        return ([((start.up(height), end.up(height)), True) for height in (0.3, 1.0, 1.8)]
                + [((step.up(0.25), step.up(-0.25)), False) for step in steps])

    lines = [(spot, spot.ahead(heading, length_m)) for spot in spots for heading in HEADINGS]
    walkable = level.meets([demands(*line) for line in lines])
    return [line for line, fits in zip(lines, walkable) if fits]


def posts(level: Level, spots: Sequence[Point], watched: Point) -> list[Point]:
    """Spots on its level, apart from one another, from which a guard sees that point."""
    near = sorted((spot for spot in spots
                   if 3 < math.dist(spot, watched) < 16 and abs(spot.y - watched.y) < 0.8),
                  key=lambda spot: math.dist(spot, watched))
    sees = level.meets([[((spot.up(1.6), watched.up(height)), True) for height in (1.0, 1.6)]
                        for spot in near])
    chosen: list[Point] = []
    for spot, fits in zip(near, sees):
        if fits and all(math.dist(spot, other) > 4 for other in chosen):
            chosen.append(spot)
    return chosen[:GUARDS]


def actor(role: str, number: int, line: Line, standing: bool = False) -> str:
    leg_s = 0 if standing else math.dist(*line) / WALK_MPS
    points = "   ".join(" ".join(f"{value:.3f}" for value in point) for point in line)
    return f"{role} {number} {leg_s:.2f}   {points}"


def scene(level: Level) -> list[str]:
    spots = standing_spots(level, random.Random(1))
    for length_m in WALK_LENGTHS_M:
        for walk in walks(level, spots[:300], length_m)[:160:8]:
            middle = walk[0].towards(walk[1], 0.5)
            guards = posts(level, spots, middle)
            if not guards:
                continue
            lines = [actor("player", 100, walk)]
            for number, post in enumerate(guards, 1):
                # The first stands watching, so that something is sure to happen.
                beats = walks(level, [post], 4) if number > 1 else []
                lines.append(actor("guard", number, beats[0] if beats else (post, middle),
                                   standing=not beats))
            return lines
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("percept", help="the path of the percept program")
    parser.add_argument("level", type=Path)
    arguments = parser.parse_args()
    lines = scene(Level(arguments.percept, arguments.level))
    if not lines:
        print(f"{arguments.level}: found no floor with room for a player and a guard; "
              "the level must be in metres, with Y up", file=sys.stderr)
        return 2
    print("\n".join(lines))
    return 0


if __name__ == "__main__":
    sys.exit(main())
