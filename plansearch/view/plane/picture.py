"""A search drawn on its domain's own geometry."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import atan2, ceil, sqrt
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, LogNorm, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from plansearch.scene import Lines, Point, Ruler, Scale, Scene, Tiles
from plansearch.view.columns import printable
from plansearch.view.plane.rasters import area_image, brightness, explored_sides, kinds_of, tile_image, tile_legend
from plansearch.view.sheet import add_axes, add_words, line_style
from plansearch.view.style import (
    EXPLORED_OPACITY,
    GOAL,
    INK,
    LEGEND_NAMES,
    LEGS,
    MOST_LARGE_GOALS,
    MUTED,
    REACHABLE,
    START,
    STROKES,
)
from plansearch.view.subject import Subject

INCHES = 7.5
LEAST_DOTS_A_POINT = 90 / 72
LEAST_FONT_SIZE, DIGIT_WIDTH = 4.5, 0.64
MOST_RULED_TILES = 64
MOST_TURNS = 400
MOST_VECTOR_MOVES = 5_000
SHADES = ListedColormap(colormaps["plasma"](np.linspace(0.05, 0.88, 128)))
ARROW = Path([(1, 0), (-0.8, 0.75), (-0.35, 0), (-0.8, -0.75), (1, 0)], closed=True)


class ScenePicture:
    """Draws, from the bottom up: tiles, the search, walls, the plan, the start and the goal."""

    def __init__(self, figure: Figure, subject: Subject) -> None:
        self._figure, self._subject = figure, subject
        self._scene: Scene = subject.domain.scene()
        self._points: list[Point] = [subject.domain.position(state) for state in subject.states]
        self._legend: dict[str, Artist | tuple[Artist, ...]] = {}
        self._notes: list[str] = []
        self._axes, self._unit = self._frame()

    def draw(self) -> None:
        """Fill the figure."""
        if self._scene.tiles is not None:
            self._draw_tiles(self._scene.tiles)
            self._draw_on_tiles(self._scene.tiles)
        if area := self._subject.reachable(self._scene):
            self._show_image(*area_image(area, REACHABLE))
            self._legend["reachable"] = Patch(facecolor=REACHABLE)
        if self._scene.tiles is not None:
            self._draw_explored_tiles(self._scene.tiles)
        else:
            self._draw_moves()
        for lines in self._scene.lines:
            self._draw_lines(lines)
        self._draw_optimal_moves()
        self._draw_ends()
        if self._points:
            self._draw_plan()
            self._draw_waypoints()
        add_words(self._figure, self._subject, self._notes, self._legend)

    def _frame(self) -> tuple[Axes, float]:
        """The axes, and the length of the scene's unit in points."""
        (left, bottom), (right, top) = self._scene.lower, self._scene.upper
        margin = (0.02 if self._scene.tiles is None else 0.002) * max(right - left, top - bottom, 1)
        width, height = right - left + 2 * margin, top - bottom + 2 * margin
        scale = INCHES / max(width, height)
        if self._scene.tiles:  # a long strip gets up to twice the room
            scale = min(scale * min(max(sqrt(max(width / height, height / width) / 3), 1), 2), 0.6)
        border = (0.6, 0.5) if self._scene.rulers else (0.35, 0.3)
        axes = add_axes(self._figure, (width * scale, height * scale), (*border, 0.8 if self._has_bar else 0.1))
        limits = (bottom - margin, top + margin)
        axes.set(xlim=(left - margin, right + margin), ylim=limits[::-1] if self._scene.y_down else limits)
        axes.set_autoscale_on(False)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        if self._scene.rulers is not None:
            _apply_ruler(axes.xaxis, self._scene.rulers[0])
            _apply_ruler(axes.yaxis, self._scene.rulers[1])
        axes.tick_params(colors=MUTED, labelsize=8, length=2)
        axes.spines[:].set_visible(False)
        return axes, 72 * scale

    @property
    def _is_shaded(self) -> bool:
        return self._scene.shade is not None and len(self._points) > 1

    @property
    def _has_bar(self) -> bool:
        return self._is_shaded or (self._scene.tiles is not None and self._scene.tiles.scale is not None)

    def _show_image(self, image: Any, place: tuple[float, float, float, float]) -> None:
        x, y, width, height = place
        extent = (x, x + width, y + height, y)
        smoothing = "nearest" if self._unit * LEAST_DOTS_A_POINT * width >= image.shape[1] else "antialiased"
        self._axes.imshow(image, extent=extent, origin="upper", aspect="auto", interpolation=smoothing)

    def _draw_tiles(self, tiles: Tiles) -> None:
        width, height = len(tiles.rows[0]), len(tiles.rows)
        image = tile_image(tiles, step := ceil(1 / (self._unit * LEAST_DOTS_A_POINT)))
        self._show_image(image, (-0.5, -0.5, step * image.shape[1], step * image.shape[0]))
        if step > 1:
            self._notes.append(f"Each dot stands for {step} by {step} tiles, and is dark if one of them is.")
        ruled = max(width, height) <= MOST_RULED_TILES
        xs, ys = (np.arange(0, side + 1, 1 if ruled else side) - 0.5 for side in (width, height))
        self._axes.vlines(xs, -0.5, height - 0.5, colors="#8b949e", linewidths=0.4, alpha=0.5, zorder=1)
        self._axes.hlines(ys, -0.5, width - 0.5, colors="#8b949e", linewidths=0.4, alpha=0.5, zorder=1)
        for label, colour in tile_legend(tiles).items():
            self._legend[printable(label)] = Patch(facecolor=colour, edgecolor="#8b949e", linewidth=0.5)

    def _draw_on_tiles(self, tiles: Tiles) -> None:
        """Shades are hard to match with a bar, so each tile that has room gets its mark too."""
        if tiles.scale is None:
            return
        self._add_bar(_colours_of(tiles.scale), tiles.scale.label)
        if tiles.marks and self._font_size(max(tiles.marks, key=len)) >= LEAST_FONT_SIZE:
            is_dark = brightness(tiles) < 0.5
            marks = {(x, y): (tiles.marks[kind], is_dark[kind]) for (y, x), kind in np.ndenumerate(kinds_of(tiles))}
            self._write_on_tiles(marks)

    def _font_size(self, text: str) -> float:
        return min(0.3 * self._unit, 0.84 * self._unit / (DIGIT_WIDTH * max(len(text), 1)), 7.5)

    def _write_on_tiles(self, marks: Mapping[Any, tuple[str, bool]]) -> None:
        """By tile: a text for its top left corner, and whether the tile is dark."""
        size = self._font_size(max((text for text, _ in marks.values()), key=len))
        for (x, y), (text, is_dark) in marks.items():
            corner = x - 0.46, y + (-0.45 if self._scene.y_down else 0.45)
            self._axes.text(*corner, printable(text), size=size, color="white" if is_dark else INK, va="top", zorder=3)

    def _draw_explored_tiles(self, tiles: Tiles) -> None:
        size = self._subject.recording.cell_size
        for name, colour, cells, swatches in explored_sides(tiles, self._subject.recording):
            xs, ys = np.array(cells).T
            if self._unit > 7 and size == 1:
                # A small mark leaves the tile's own colour in view.
                look, shape = to_rgba(colour, EXPLORED_OPACITY), "s" if name == "explored" else "o"
                self._axes.plot(xs, ys, shape, color=look, markersize=0.5 * self._unit, markeredgewidth=0)
            else:
                image = np.full((ys.max() + 1, xs.max() + 1, 4), to_rgba(colour, 0))
                image[ys, xs, 3] = EXPLORED_OPACITY
                self._show_image(image, (-0.5, -0.5, image.shape[1] * size, image.shape[0] * size))
            self._legend[name] = tuple(Patch(facecolor=each) for each in swatches)
        if size > 1 and self._subject.recording.cells:
            self._notes.append(f"Explored tiles are shown in squares of {size} by {size}.")

    def _draw_moves(self) -> None:
        recording, position = self._subject.recording, self._subject.domain.position
        moves: dict[str, dict[tuple[Point, Point], None]] = {fate: {} for fate in STROKES}
        for edge in recording.edges:
            moves[edge.fate][tuple(position(edge.parent)), tuple(position(edge.state))] = None
        count = len(moves["frontier"]) + len(moves["expanded"]) + len(moves["backward"])
        weight = max(min(1.0, (600 / max(count, 1)) ** 0.35), 0.3)
        for fate in ("frontier", "expanded", "backward", "reopened"):
            if moves[fate]:
                stroke = STROKES[fate]
                look = {"color": stroke.colour, "linestyle": line_style(stroke)}
                lines = LineCollection(list(moves[fate]), linewidths=0.8 * weight * stroke.width, **look)
                lines.set(alpha=0.6 if fate == "frontier" else 0.85, rasterized=count > MOST_VECTOR_MOVES)
                self._axes.add_collection(lines)
                self._legend[LEGEND_NAMES.get(fate, fate)] = Line2D([], [], linewidth=stroke.width, **look)
        self._notes += self._subject.thinning

    def _draw_optimal_moves(self) -> None:
        moves, notes = self._subject.optimal_moves()
        if moves:
            stroke = STROKES["optimal"]
            lines = LineCollection(moves, colors=stroke.colour, linewidths=min(stroke.width, 0.3 + self._unit / 8))
            self._axes.add_collection(lines).set(rasterized=len(moves) > MOST_VECTOR_MOVES, zorder=2.5)
            self._legend[LEGEND_NAMES["optimal"]] = Line2D([], [], color=stroke.colour, linewidth=stroke.width)
        self._notes += notes

    def _draw_lines(self, lines: Lines) -> None:
        width = lines.width if len(lines.segments) < 300 else lines.width / 2
        segments = LineCollection(lines.segments, colors=lines.colour, linewidths=width, capstyle="round", zorder=3)
        self._axes.add_collection(segments)
        if dots := [a for a, b in lines.segments if a == b]:
            self._axes.plot(*zip(*dots, strict=True), "o", color=lines.colour, markersize=2 * width, zorder=3)
        self._legend[printable(lines.label)] = Line2D([], [], color=lines.colour, linewidth=lines.width)

    def _draw_ends(self) -> None:
        initial = self._subject.domain.initial_state()
        self._mark("start", [self._scene.start], "o", color=START, markersize=14 if self._scene.heading else 11)
        if self._scene.heading is not None:
            self._draw_arrow(self._scene.start, self._scene.heading(initial), "white", 7)
        if goals := self._scene.goals:
            self._mark("goal", goals, "*", color=GOAL, markersize=19 if len(goals) <= MOST_LARGE_GOALS else 9)
        if len(goals) > 1 and self._points and self._points[-1] in goals:
            self._mark("goal reached", self._points[-1:], "*", color=GOAL, markersize=23, markeredgecolor=INK)
        if self._points and self._subject.states[0] != initial:
            ring = {"markerfacecolor": "none", "markeredgecolor": STROKES["plan"].colour, "markeredgewidth": 2}
            self._mark("from here", self._points[:1], "o", markersize=17, **ring)

    def _mark(self, label: str, points: Sequence[Point], marker: str, **look: Any) -> None:
        look = {"markeredgecolor": "white", "linestyle": "", "marker": marker, **look}
        self._axes.plot(*zip(*points, strict=True), zorder=6, clip_on=False, **look)
        self._legend[label] = Line2D([], [], **{**look, "markersize": 0.75 * look["markersize"]})

    def _draw_plan(self) -> None:
        colour, width = STROKES["plan"].colour, 3.2 if self._unit > 3 else 2.0
        xs, ys = zip(*self._points, strict=True)
        self._axes.plot(xs, ys, color="white", linewidth=width + 1.8, solid_capstyle="round", zorder=4)
        steps = LineCollection(list(pairwise(self._points)), colors=colour, linewidths=width, capstyle="round")
        steps.set_zorder(5)
        self._axes.add_collection(steps)
        if self._is_shaded:
            self._shade(steps)
        key = self._legend["plan"] = Line2D([], [], color=colour, linewidth=3)
        if self._scene.heading is not None:
            self._draw_turns()
        elif len(xs) >= 80:
            self._axes.plot(xs, ys, "o", color=INK, markersize=1, markeredgewidth=0, zorder=7)
        else:
            dots: Any = {"marker": "o", "markerfacecolor": "white", "markeredgecolor": INK, "markeredgewidth": 0.7}
            self._axes.plot(xs, ys, linestyle="", markersize=4.5, zorder=7, **dots)
            key.set(markersize=4.5, **dots)

    def _draw_waypoints(self) -> None:
        if self._scene.waypoints is not None and len(points := self._scene.waypoints(self._subject.states)) > 1:
            look: Any = {"color": LEGS.colour, "linewidth": LEGS.width, "linestyle": line_style(LEGS), "marker": "D"}
            look |= {"markerfacecolor": LEGS.fill, "markersize": 4.5 if len(points) < 80 else 2}
            self._axes.plot(*zip(*points, strict=True), zorder=4.5, **look)  # the plan stays whole where they meet
            self._axes.plot(*zip(*points, strict=True), zorder=5.5, **look | {"linestyle": ""})
            self._legend["waypoints"] = Line2D([], [], **look)

    def _shade(self, steps: LineCollection) -> None:
        assert self._scene.shade is not None
        shades = [self._scene.shade(state) for state in self._subject.states[1:]]
        steps.set(color=None, array=shades, cmap=SHADES, norm=Normalize(min(shades), max(*shades, min(shades) + 1)))
        self._add_bar(steps, self._scene.shade_label, MaxNLocator(6, integer=True))

    def _add_bar(self, colours: ScalarMappable, label: str, ticks: Any = None) -> None:
        width, height = self._axes.get_position().size * self._figure.get_size_inches()
        length = max(min(max(0.6, 1 / height), 1), 0.7 / height)
        bar = self._axes.inset_axes((1 + 0.15 / width, (1 - length) / 2, 0.12 / width, length))
        self._figure.colorbar(colours, cax=bar, ticks=ticks, format="%g")
        bar.minorticks_off()
        bar.set_ylabel(printable(label), color=MUTED, size=9)
        bar.tick_params(colors=MUTED, labelsize=8, length=2)
        bar.spines[:].set_visible(False)

    def _draw_turns(self) -> None:
        turns = self._subject.turns(self._scene)
        if len(turns) > MOST_TURNS:
            self._notes.append(f"The plan's {len(turns):,} turns are not marked.")
            return
        size = min(max(0.55 * self._unit, 9 if len(turns) < 80 else 5), 14)
        ends = {self._scene.start, *self._scene.goals}
        for _, (x, y), (dx, dy) in turns:
            # The marks of the start and the goal stay in view.
            shift = 14 / self._unit if (x, y) in ends else 0
            self._draw_arrow((x + shift * dx, y + shift * dy), (dx, dy), INK, size)
        if turns:
            self._legend["turn"] = Line2D([], [], marker=ARROW, linestyle="", color=INK, markersize=8)

    def _draw_arrow(self, point: Point, heading: Point, colour: str, size: float) -> None:
        angle = atan2(-heading[1] if self._scene.y_down else heading[1], heading[0])
        look: Any = {"color": colour, "markersize": size, "markeredgecolor": "white", "markeredgewidth": size / 25}
        self._axes.plot(*point, marker=MarkerStyle(ARROW).rotated(rad=angle), zorder=7, **look)


def _apply_ruler(axis: Axis, ruler: Ruler) -> None:
    low, high = sorted(ruler.at_zero + ruler.step * end for end in axis.get_view_interval())
    count = min(max(axis.get_tick_space(), 2), 9)
    values = [value for value in MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= value <= high]
    axis.set_ticks([(value - ruler.at_zero) / ruler.step for value in values], [f"{value:.10g}" for value in values])
    axis.set_label_text(printable(ruler.label), color=MUTED, size=9)


def _colours_of(scale: Scale) -> ScalarMappable:
    norm = (LogNorm if scale.is_logarithmic else Normalize)(scale.low, scale.high)
    return ScalarMappable(norm, LinearSegmentedColormap.from_list(scale.label, list(scale.colours)))
