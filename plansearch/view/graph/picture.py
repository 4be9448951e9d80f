"""A search drawn as a graph of labelled states."""

from math import atan2, cos, sin

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Polygon

from plansearch.view.columns import shorten
from plansearch.view.graph import layout
from plansearch.view.graph.policy import PolicyGraph
from plansearch.view.graph.selection import ACTION_COLUMNS, DETOUR, DETOUR_NOTE, RANKS, Box, Capacity, Graph, Link
from plansearch.view.lettering import MONOSPACE
from plansearch.view.reading_order import in_order
from plansearch.view.sheet import add_axes, add_words, line_style
from plansearch.view.style import GOAL, INK, LEGEND_NAMES, MUTED, STROKES, Stroke
from plansearch.view.subject import Subject

CAPACITY = Capacity(states=30, row=8, plan=48)
MOST_NAMED_DETOURS, MOST_NAMED_CHANCES = 8, 80
LOOKS = STROKES | {
    "no way on": Stroke(STROKES["plan"].colour, STROKES["plan"].fill, 1.4, (3, 2)),
    "goal": Stroke(GOAL, "#eaf7ef", 2),
    "outcome": STROKES["expanded"],
}
POINTS_PER_INCH = 72
TEXT = {"ha": "center", "va": "center", "family": MONOSPACE, "zorder": 10}


def draw_graph(figure: Figure, subject: Subject) -> None:
    """Draw the plan and as much of the search, or of the policy, as stays legible."""
    graph = Graph(subject, CAPACITY) if subject.policy is None else PolicyGraph(subject.policy)
    (left, top), (right, bottom) = layout.lay_out(graph)
    axes = add_axes(figure, ((right - left) / POINTS_PER_INCH, (bottom - top) / POINTS_PER_INCH))
    axes.set(xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()
    for link in graph.links.values():
        _draw_link(axes, link)
    detours = [link for link in graph.links.values() if link.target.parent is not link.source]
    if len(detours) <= (MOST_NAMED_DETOURS if subject.policy is None else MOST_NAMED_CHANCES):
        for link in detours:
            _name_detour(axes, link)
    for box in graph.boxes.values():
        _draw_box(axes, box)
    fates = {box.fate for box in graph.boxes.values()} | {link.fate for link in graph.links.values()}
    legend = {
        LEGEND_NAMES.get(fate, fate): Line2D(
            [], [], color=stroke.colour, linewidth=stroke.width, linestyle=line_style(stroke)
        )
        for fate, stroke in reversed(LOOKS.items())
        if fate in fates
    }
    has_detour = any(box.heading.startswith(DETOUR) for box in graph.boxes.values())
    add_words(figure, subject, graph.notes + [DETOUR_NOTE] * has_detour, legend)


def _draw_link(axes: Axes, link: Link) -> None:
    stroke, order = LOOKS[link.fate], 1 + RANKS.get(link.fate, 0)
    (x0, y0), (x, y) = link.points[-2:]
    angle, length = atan2(y - y0, x - x0), 4.5 + 1.4 * stroke.width
    barbs = [(x - length * cos(angle + turn), y - length * sin(angle + turn)) for turn in (-0.45, 0.45)]
    shaft = [*link.points[:-1], (x - 0.6 * length * cos(angle), y - 0.6 * length * sin(angle))]
    look = {"color": stroke.colour, "linewidth": stroke.width, "linestyle": line_style(stroke), "zorder": order}
    axes.plot(*zip(*shaft, strict=True), solid_capstyle="butt", **look)
    axes.add_patch(Polygon([(x, y), *barbs], facecolor=stroke.colour, zorder=order))


def _name_detour(axes: Axes, link: Link) -> None:
    x, y = link.points[len(link.points) // 2]
    name = shorten(", ".join(link.actions), ACTION_COLUMNS)
    if link.source is link.target:
        # Beside a loop there is the next box, so its name goes below.
        x, y = x - 8, link.source.y + link.source.height / 2 + 7
    _write_action(axes, x, y, name, MUTED)


def _write_action(axes: Axes, x: float, y: float, name: str, colour: str) -> None:
    ground = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}
    axes.text(x, y, in_order(name), TEXT, size=layout.SMALL_FONT_SIZE, color=colour, bbox=ground)


def _draw_box(axes: Axes, box: Box) -> None:
    stroke = LOOKS[box.fate]
    top = box.y - box.height / 2
    shape = FancyBboxPatch((box.x - box.width / 2, top), box.width, box.height, "round,pad=0,rounding_size=5")
    shape.set(facecolor=stroke.fill, edgecolor=stroke.colour, zorder=8)
    shape.set(linewidth=min(stroke.width, 2), linestyle=line_style(stroke))
    axes.add_patch(shape)
    y = top + 0.75 * layout.PADDING + layout.LINE_HEIGHT / 2
    # Several lines share a left edge, as those of a board must.
    x, side = (box.x - box.text_width / 2, "left") if len(box.lines) > 1 else (box.x, "center")
    for line in box.lines:
        axes.text(x, y, line, TEXT, ha=side, size=layout.FONT_SIZE, color=INK)
        y += layout.LINE_HEIGHT
    if box.values:
        axes.text(box.x, y, box.values, TEXT, size=layout.SMALL_FONT_SIZE, color=MUTED)
    if box.heading:
        _write_action(axes, box.x, top - layout.HEADING_RISE, box.heading, stroke.colour if box.fate == "plan" else INK)
