"""What the replay page's scripts are given.

The page's time is a frame: 0 is before the first expansion, then comes one frame for each expansion that was
kept, then one for each state of the plan. Edges go by column, in order of birth, which keeps the file small.
"""

from base64 import b64encode
from bisect import bisect_left
from collections.abc import Sequence
from io import BytesIO
from itertools import accumulate, pairwise
from typing import Any

from attrs import asdict
from matplotlib.colors import to_hex
from matplotlib.image import imsave

from plansearch.protocols import EventKind
from plansearch.scene import Area, Lines, Point, Scene, Spatial, Tiles, describe
from plansearch.view import style
from plansearch.view.graph import layout
from plansearch.view.graph.selection import Capacity, Gap, Graph, estimates
from plansearch.view.plane.rasters import area_image, tile_image, tile_legend
from plansearch.view.recording import Edge
from plansearch.view.subject import Subject, printable, shorten

CAPACITY = Capacity(states=200, row=14, plan=400)
MAX_PLAN_FRAMES = 2_000
PLANE_COLUMNS = 60
GRAPH_COLUMNS = 500
Data = dict[str, Any]


class Timeline:
    """The frames of some recorded edges."""

    def __init__(self, subject: Subject, edges: Sequence[Edge]) -> None:
        self._subject, self._edges = subject, edges
        self._steps = [index for index, edge in enumerate(edges) if edge.kind is EventKind.EXPANDED]
        self._numbers = [0, *(edges[index].born for index in self._steps)]
        self._values = {edge.state: estimates(edge.g, edge.h) for edge in subject.solution}
        self._columns = PLANE_COLUMNS if isinstance(subject.domain, Spatial) else GRAPH_COLUMNS

    def frame(self, expansion: int) -> int:
        """The first frame by which that expansion has happened."""
        return bisect_left(self._numbers, expansion)

    def search(self) -> Data:
        """The edges and the expansions."""
        edges, is_whole = self._edges, self._subject.recording.stride == 1
        kinds = list(EventKind)
        return {
            "kinds": kinds,
            "edges": {
                "kind": [kinds.index(edge.kind) for edge in edges],
                "born": [self.frame(edge.born) for edge in edges],
                "left": [0 if edge.left is None else self.frame(edge.left) for edge in edges],
                "superseded": [int(edge.superseded) for edge in edges],
                "words": list(map(self._words, edges)),
            },
            "steps": {"edge": self._steps, "number": self._numbers[1:], "parent": self._parents() if is_whole else []},
        }

    def plan_step(self, state: Any, action: Any) -> list[str]:
        """A state of the plan in words: the state, the action into it and, if known, g, h and f."""
        name = f"{state.states:,} states are left out" if isinstance(state, Gap) else self._name(state)
        return [name, shorten(action, self._columns), *self._values.get(state, ())]

    def _words(self, edge: Edge) -> list[str]:
        action = "" if edge.is_root else shorten(edge.action, self._columns // 2)
        return [self._name(edge.state), action, *estimates(edge.g, edge.h)]

    def _name(self, state: Any) -> str:
        text = printable(describe(self._subject.domain, state))
        return text if len(text) <= self._columns else shorten(text, self._columns)

    def _parents(self) -> list[int]:
        """For each expansion, the latest one of its parent, or -1."""
        latest: dict[Any, int] = {}
        parents = []
        for step, edge in enumerate(self._edges[index] for index in self._steps):
            parents.append(-1 if edge.is_root else latest.get(edge.parent, -1))
            latest[edge.state] = step
        return parents


def replay_data(subject: Subject) -> tuple[Data, list[str]]:
    """The data, and sentences on what it leaves out."""
    data, notes = _in_the_plane(subject) if isinstance(subject.domain, Spatial) else _as_graph(subject)
    colours = {"ink": style.INK, "muted": style.MUTED, "start": style.START, "goal": style.GOAL}
    data["colours"] = {**colours, "current": style.CURRENT, "explored": style.EXPLORED_TILE}
    data["strokes"] = {fate: asdict(stroke) for fate, stroke in style.STROKES.items()}
    return data, notes


def _in_the_plane(subject: Subject) -> tuple[Data, list[str]]:
    scene: Scene = subject.domain.scene()
    recording, position = subject.recording, subject.domain.position
    timeline = Timeline(subject, recording.edges)
    data = timeline.search()
    actions = ["", *subject.actions, *[""] * len(subject.states)]
    stride = -(-len(subject.states) // MAX_PLAN_FRAMES) or 1
    data["planNumbers"] = stops = sorted({*range(len(subject.states))[::stride], *range(len(subject.states))[-1:]})
    data["plan"] = [timeline.plan_step(subject.states[stop], actions[stop]) for stop in stops]
    framed = [edge.state for edge in recording.edges if edge.kind is EventKind.EXPANDED]
    framed += [subject.states[stop] for stop in stops]
    data["scene"] = {
        "bounds": _flat([scene.lower, scene.upper]),
        "yDown": scene.y_down,
        "start": _flat([scene.start]),
        "goals": [_flat([goal]) for goal in scene.goals],
        "goalSize": 13 if len(scene.goals) <= style.MOST_LARGE_GOALS else 6,
        "reachable": (area := subject.reachable(scene)) and _area(area),
        "lines": list(map(_lines, scene.lines)),
        "tiles": scene.tiles and {**_tiles(scene.tiles), **_explored(subject, scene.tiles, timeline)},
        "ends": _flat([position(state) for edge in recording.edges for state in (edge.parent, edge.state)]),
        "route": [_flat([position(state)]) for state in subject.states],
        "headings": scene.heading and [_flat([scene.heading(state)]) for state in framed],
    }
    return data, subject.thinning + [f"The plan is driven {stride:,} steps at a time."] * (stride > 1)


def _lines(lines: Lines) -> Data:
    ends = list(map(_flat, lines.segments))
    return {"label": printable(lines.label), "colour": to_hex(lines.colour), "width": lines.width, "ends": ends}


def _address(image: Any) -> str:
    file = BytesIO()
    imsave(file, image, format="png", origin="upper")
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()


def _area(area: Area) -> Data:
    image, place = area_image(area, style.REACHABLE)
    return {"image": _address(image), "place": place, "colour": style.REACHABLE}


def _tiles(tiles: Tiles) -> Data:
    return {
        "size": [len(tiles.rows[0]), len(tiles.rows)],
        "image": _address(tile_image(tiles)),
        "legend": {printable(label): to_hex(colour) for label, colour in tile_legend(tiles).items()},
    }


def _explored(subject: Subject, tiles: Tiles, timeline: Timeline) -> Data:
    """The squares in order of their first expansion, and how many of them each frame shows."""
    cells, size = subject.recording.cells, subject.recording.cell_size or 1
    columns, rows = -(-len(tiles.rows[0]) // size), -(-len(tiles.rows) // size)
    frames = [timeline.frame(expansion) for expansion in cells.values()]
    return {
        "cellSize": size,
        "grid": [columns, rows],
        "cells": [y * columns + x for x, y in cells],
        "counts": [bisect_left(frames, frame + 1) for frame in range(max(frames, default=0) + 1)],
    }


def _as_graph(subject: Subject) -> tuple[Data, list[str]]:
    graph = Graph(subject, CAPACITY)
    bounds = layout.lay_out(graph)
    timeline = Timeline(subject, graph.edges)
    data = timeline.search()
    states = {box: state for state, box in graph.boxes.items()}
    boxes = {box: index for index, box in enumerate(states)}
    links = {ends: index for index, ends in enumerate(graph.links)}
    steps = [links[ends] for ends in pairwise(graph.plan)]
    actions = [graph.links[ends].actions[0] for ends in pairwise(graph.plan)]
    order = slice(None, None, -1 if subject.is_backward else 1)
    route = graph.plan[order]
    data["plan"] = [timeline.plan_step(states[box], by) for box, by in zip(route, ["", *actions[order]], strict=False)]
    sizes = (state.states if isinstance(state := states[box], Gap) else 1 for box in route[1:])
    data["planNumbers"] = list(accumulate(sizes, initial=0))
    data["graph"] = {
        "bounds": _flat(bounds),
        "boxes": [
            {"place": _flat([(box.x, box.y), (box.width, box.height)]), "lines": box.lines, "heading": box.heading}
            for box in boxes
        ],
        "links": [_flat(link.points) for link in graph.links.values()],
        "box": [boxes[graph.boxes[edge.state]] for edge in graph.edges],
        "link": [
            -1 if edge.is_root else links[graph.boxes[edge.parent], graph.boxes[edge.state]] for edge in graph.edges
        ],
        "route": [boxes[box] for box in route],
        "routeLinks": steps[order],
        "type": [layout.FONT_SIZE, layout.SMALL_FONT_SIZE, layout.LINE_HEIGHT, layout.PADDING, layout.HEADING_RISE],
    }
    return data, graph.notes


def _flat(points: Sequence[Point]) -> list[float]:
    """x, y, x, y and so on, in few digits."""
    return [int(value) if value == int(value) else float(f"{value:.7g}") for point in points for value in point]
