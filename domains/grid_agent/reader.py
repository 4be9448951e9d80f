"""Map files: our text form, and the `.map` and `.scen` files of the Moving AI benchmarks."""

import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from plansearch.errors import InputError
from plansearch.files import FilePath, naming, read_text

from .model import BLOCKED, FLOOR, PUDDLE, BlockedError, Floor, Point

AGENTS = {"^": "north", ">": "east", "V": "south", "<": "west"}
TEXT_TILES = {".": FLOOR, "~": PUDDLE, "#": BLOCKED, "G": FLOOR} | dict.fromkeys(AGENTS, FLOOR)
TEXT_TILES |= {str(cost): cost for cost in range(1, 10)}
MOVING_AI_TILES = dict.fromkeys(".GS", FLOOR) | dict.fromkeys("@OTW", BLOCKED)


class Line(NamedTuple):
    number: int
    text: str


class Scenario(NamedTuple):
    """One line of a `.scen` file. `length` is the published optimum, with 8 headings and free turns."""

    map_file: Path
    start: Point
    goal: Point
    length: float


def load(
    file: FilePath,
    start: Point | None = None,
    goal: Point | None = None,
    facing: str | None = None,
    goal_facing: str | None = None,
) -> Floor:
    """Read a map of either form. What is given here replaces what a text map marks."""
    with naming(file):
        texts = enumerate(dedent(read_text(file)).split("\n"), 1)
        lines = [Line(number, text.rstrip()) for number, text in texts if text.strip()]
        if not lines:
            raise InputError("the map is empty", line=1)
        if lines[0].text.lower().startswith("type"):
            lines = _strip_header(lines)
            rows = _read_rows(lines, MOVING_AI_TILES)
            if start is None or goal is None:
                raise InputError("a Moving AI map marks no start or goal; give --start X,Y and --goal X,Y")
        else:
            rows = _read_rows(lines, TEXT_TILES)
            agent = _find(lines, "^>V<", "agent", None if start else "--start X,Y")
            start, facing = start or agent[0], facing or AGENTS.get(agent[1])
            goal = goal or _find(lines, "G", "goal", "--goal X,Y")[0]
        try:
            return Floor(rows, start, goal, facing or "north", goal_facing)
        except BlockedError as error:
            raise InputError(error.cause, line=lines[error.tile[1]].number, column=error.tile[0] + 1) from None


def dumps(floor: Floor) -> str:
    """The text map of a floor. It marks the start and the goal where the form can: on two tiles of cost 1."""
    rows = [["#.234~6789"[cost] for cost in row] for row in floor.rows]
    arrow = {name: mark.lower() for mark, name in AGENTS.items()}.get(floor.facing)
    for (x, y), mark in ((floor.start, arrow), (floor.goal, "G")):
        if mark and rows[y][x] == ".":
            rows[y][x] = mark
    return "".join("".join(row) + "\n" for row in rows)


def scenarios(file: FilePath) -> Iterator[Scenario]:
    """The problems of a Moving AI `.scen` file. Each map is looked for beside it."""
    for number, text in enumerate(read_text(file).split("\n"), 1):
        if not text.strip() or text.lower().startswith("version"):
            continue
        match = re.fullmatch(r"\d+\s+(.+?)" + r"\s+(\d+)" * 6 + r"\s+(\d+\.?\d*)", text.strip())
        if not match:
            raise InputError("expected bucket, map, width, height, start x y, goal x y and length", file, number)
        x, y, goal_x, goal_y = map(int, match.groups()[3:7])
        named = Path(file).parent / match[1]
        map_file = named if named.exists() else Path(file).parent / named.name
        yield Scenario(map_file, (x, y), (goal_x, goal_y), float(match[8]))


def _strip_header(lines: list[Line]) -> list[Line]:
    """The rows of a Moving AI map, checked against the size in its header."""
    header = " ".join(line.text.lower() for line in lines[:4])
    height, width = (re.search(rf"\b{word}\s+(\d{{1,9}}) .*\bmap$", header) for word in ("height", "width"))
    if not height or not width:
        raise InputError("expected the lines `type octile`, `height H`, `width W` and `map`", line=lines[0].number)
    rows = lines[4:]
    if len(rows) != int(height[1]) or not rows:
        raise InputError(f"the header says height {height[1]}, but {len(rows)} rows follow", line=lines[-1].number)
    if len(rows[0].text) != int(width[1]):
        raise InputError(f"the header says width {width[1]}, but this row has {len(rows[0].text)}", line=rows[0].number)
    return rows


def _read_rows(lines: list[Line], tiles: dict[str, int]) -> list[bytes]:
    costs = {ord(case): cost for mark, cost in tiles.items() for case in (mark, mark.lower())}
    unknown = re.compile(f"[^{re.escape(''.join(map(chr, costs)))}]")
    for number, text in lines:
        if found := unknown.search(text):
            known = " ".join(tiles).replace("V", "v")
            raise InputError(f"unknown tile {found[0]!r} (tiles are {known})", line=number, column=found.start() + 1)
        if len(text) != len(lines[0].text):
            cause = f"the map is ragged: this row has {len(text)} tiles, the first has {len(lines[0].text)}"
            raise InputError(cause, line=number)
    return [line.text.translate(costs).encode() for line in lines]


def _find(lines: list[Line], marks: str, role: str, option: str | None) -> tuple[Point, str]:
    """The one tile with one of `marks`, and its mark. It may be missing only if no `option` is wanted."""
    pattern = re.compile(f"[{re.escape(marks)}]", re.IGNORECASE)
    found = (((match.start(), y), match[0]) for y, line in enumerate(lines) for match in pattern.finditer(line.text))
    first, second = next(found, None), next(found, None)
    if second:
        x, y = second[0]
        raise InputError(f"a second {role}; a map has one", line=lines[y].number, column=x + 1)
    if first is None and option:
        raise InputError(f"the map has no {role}: mark it with {' '.join(marks).replace('V', 'v')}, or give {option}")
    return (first[0], first[1].upper()) if first else ((0, 0), "")
