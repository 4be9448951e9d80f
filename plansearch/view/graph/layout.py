"""Places for the boxes and links of a search graph, in points, with y downward.

The search tree grows downward, one row a depth, each box as near its parent as its neighbours allow. Where the
plan goes on below the tree, it winds from side to side, so that a long plan does not make a tall, thin picture.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from math import hypot
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.bezier import BezierSegment

from plansearch.scene import Point
from plansearch.view.columns import width as columns_of
from plansearch.view.graph.policy import PolicyGraph
from plansearch.view.graph.selection import Box, Graph, Link

FONT_SIZE = 9.0
SMALL_FONT_SIZE = 7.5
LINE_HEIGHT = 11.5
CHARACTER_WIDTH = 0.605  # of a monospaced font, in font sizes
PADDING = 6.0
HEADING_RISE = 15.0  # from the top of a box to the middle of the action's name
COLUMN_GAP = 22.0
ROW_GAP = 52.0
MARGIN = 14.0
LEAST_WINDING_WIDTH = 640.0
MOST_STRAIGHT_ROWS = 3
CURVE_POINTS = 16
FURTHER_BENDS = (0, 0.1, -0.15, 0.25, -0.3, 0.45, -0.5, 0.7, -0.75)  # in lengths of the link


def lay_out(graph: Graph | PolicyGraph) -> tuple[Point, Point]:
    """Place everything in `graph`, and return the corners of the area that it takes."""
    boxes = list(graph.boxes.values())
    for box in boxes:
        _measure(box)
    last_row = max((box.depth for box in boxes if box.fate != "plan"), default=0)
    tail = [box for box in boxes if box.depth > last_row]
    if len(tail) <= MOST_STRAIGHT_ROWS or any(box.parent is not above for above, box in pairwise(tail)):
        last_row, tail = max(box.depth for box in boxes), []
    rows = [[box for box in boxes if box.depth == depth] for depth in range(last_row + 1)]
    top, width = 0.0, max(sum(map(_slot, row)) for row in rows)
    for row in rows:
        _spread(_ordered(row), width)
        top = _align(row, top)
    if tail:
        _wind(tail, [box for box in boxes if box.depth <= last_row], top)
    places = np.array([(box.x, box.y, box.width / 2, box.height / 2) for box in boxes])
    for link in graph.links.values():
        link.points = _route(link, places)
    corners = [(box.x + side * _slot(box) / 2, box.y + side * box.height / 2) for box in boxes for side in (-1, 1)]
    xs, ys = zip(*corners, *(point for link in graph.links.values() for point in link.points), strict=True)
    return (min(xs) - MARGIN, min(ys) - MARGIN), (max(xs) + MARGIN, max(ys) + MARGIN)


def _measure(box: Box) -> None:
    box.text_width = max(map(columns_of, box.lines)) * FONT_SIZE * CHARACTER_WIDTH
    box.width = max(box.text_width, max(len(box.values), 3) * SMALL_FONT_SIZE * CHARACTER_WIDTH) + 2 * PADDING
    box.height = (len(box.lines) + bool(box.values)) * LINE_HEIGHT + 1.5 * PADDING


def _slot(box: Box) -> float:
    return max(box.width, box.heading_columns * SMALL_FONT_SIZE * CHARACTER_WIDTH) + COLUMN_GAP


def _parent_x(box: Box) -> float:
    return box.parent.x if box.parent else 0.0


def _ordered(row: Sequence[Box]) -> list[Box]:
    """Families in the order of their parents. The plan takes the middle of its family, to run straight down."""
    ordered = []
    for _, members in groupby(sorted(row, key=_parent_x), key=_parent_x):
        family = list(members)
        if family[0].fate == "plan":
            family.insert((len(family) - 1) // 2, family.pop(0))
        ordered += family
    return ordered


def _spread(row: Sequence[Box], width: float) -> None:
    """Least squares to the parents' places, within `width` and without overlap: pool adjacent violators."""
    offsets = [end - _slot(box) / 2 for box, end in zip(row, accumulate(map(_slot, row)), strict=True)]
    pools: list[list[float]] = []
    for box, offset in zip(row, offsets, strict=True):
        pools.append([_parent_x(box) - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    slack = width - sum(map(_slot, row))
    shifts = [min(max(fmean(pool), -width / 2), slack - width / 2) for pool in pools for _ in pool]
    for box, offset, shift in zip(row, offsets, shifts, strict=True):
        box.x = offset + shift


def _align(row: Sequence[Box], top: float) -> float:
    """Hang a row from `top`, and return the top of the next."""
    for box in row:
        box.y = top + box.height / 2
    return top + max(box.height for box in row) + ROW_GAP


def _wind(tail: Sequence[Box], tree: Sequence[Box], top: float) -> None:
    slot, start = max(map(_slot, tail)) + COLUMN_GAP / 2, _parent_x(tail[0])
    left, right = min(box.x for box in tree), max(box.x for box in tree)
    columns = max(int(max(right - left + slot, LEAST_WINDING_WIDTH) / slot), 3)
    direction = 1 if start - left <= right - start else -1
    places = [(left if direction == 1 else right) + direction * column * slot for column in range(columns)]
    for first in range(0, len(tail), columns):
        row = tail[first : first + columns]
        for box, x in zip(row, places, strict=False):
            box.x = x
        top = _align(row, top) - ROW_GAP / 4
        places.reverse()


def _route(link: Link, places: Any) -> list[Point]:
    source, target = link.source, link.target
    if source is target:
        x, y = source.x + source.width / 2, source.y
        return _curve((x, y - 6), (x + 20, y - 16), (x + 20, y + 16), (x, y + 6))
    bottom, top = source.y + source.height / 2, target.y - target.height / 2
    if target.parent is not source:
        return _detour(source, target, places)
    if top < bottom:
        side, y = (1 if target.x > source.x else -1), top + min(source.height, target.height) / 2
        return [(source.x + side * source.width / 2, y), (target.x - side * target.width / 2, y)]
    knee = top - HEADING_RISE - 6
    middle = (bottom + knee) / 2
    return [*_curve((source.x, bottom), (source.x, middle), (target.x, middle), (target.x, knee)), (target.x, top)]


def _detour(source: Box, target: Box, places: Any) -> list[Point]:
    """An arc that is bent so as to miss the link that runs the other way, and further if it then misses all boxes.

    `places` has a row for each box: its centre, and half its size.
    """
    dx, dy = target.x - source.x, target.y - source.y
    bend = 0.05 if target.depth == source.depth + 1 and dy > 0 else 0.12 + 38 / hypot(dx, dy)
    for further in FURTHER_BENDS:
        arc = _arc(source, target, bend + further)
        distances = np.abs(np.array(arc[2:-2])[:, None] - places[:, :2])
        if not (distances < places[:, 2:] + PADDING / 2).all(axis=2).any():
            return arc
    return _arc(source, target, bend)


def _arc(source: Box, target: Box, bend: float) -> list[Point]:
    dx, dy = target.x - source.x, target.y - source.y
    apex = (source.x + dx / 2 + bend * dy, source.y + dy / 2 - bend * dx)
    start, end = _rim(source, apex), _rim(target, apex)
    return _curve(start, _between(start, apex, 2 / 3), _between(end, apex, 2 / 3), end)


def _rim(box: Box, towards: Point) -> Point:
    reach = max(2 * abs(towards[0] - box.x) / box.width, 2 * abs(towards[1] - box.y) / box.height, 1)
    return _between((box.x, box.y), towards, 1 / reach)


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def _curve(*controls: Point) -> list[Point]:
    return [(x, y) for x, y in BezierSegment(controls)(np.linspace(0, 1, CURVE_POINTS + 1)).tolist()]
