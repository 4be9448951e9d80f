"""A timed plan as a Gantt chart: a row for each step, in order of starting time."""

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from plansearch.view.columns import shorten, width
from plansearch.view.graph.layout import CHARACTER_WIDTH
from plansearch.view.lettering import MONOSPACE
from plansearch.view.sheet import add_axes, add_words
from plansearch.view.style import INK, MUTED
from plansearch.view.subject import Subject

# Lengths are in inches.
CHART_WIDTH = 7.0
ROW = 0.2
MOST_NAMED_ROWS = 150
LABEL_COLUMNS = 56
FONT_SIZE = 8
COLOURS = [colormaps["tab10"](index) for index in (0, 1, 2, 3, 4, 5, 6, 8, 9)]
OTHER = colormaps["tab10"](7)


def draw_gantt(figure: Figure, subject: Subject) -> None:
    """Steps of one action share a colour. A step that takes no time is a diamond."""
    steps = sorted(subject.activities, key=lambda step: step.start)
    is_named = len(steps) <= MOST_NAMED_ROWS
    labels = [shorten(step.label, LABEL_COLUMNS) for step in steps] if is_named else []
    margin = max(map(width, labels), default=6) * FONT_SIZE * CHARACTER_WIDTH / 72 + 0.15
    height = ROW * max(len(steps), 2) if is_named else CHART_WIDTH
    axes = add_axes(figure, (CHART_WIDTH, height), (margin, 0.5, 0.1))
    names = [shorten(step.label.strip("() ").partition(" ")[0], 20) for step in steps]
    colours = dict(zip(dict.fromkeys(names), COLOURS, strict=False))
    rows, fills = range(1, len(steps) + 1), [colours.get(name, OTHER) for name in names]
    starts, durations = [float(step.start) for step in steps], [float(step.duration) for step in steps]
    axes.hlines(rows, starts, [*map(sum, zip(starts, durations, strict=True))], fills, zorder=2).set_linewidth(
        max(0.7 * 72 * height / max(len(steps), 2), 0.5)
    )
    end = max(map(sum, zip(starts, durations, strict=True))) or 1
    for row, start, duration, fill in zip(rows, starts, durations, fills, strict=True):
        if duration < end / 500:
            axes.plot(start, row, "D", color=fill, markersize=5 if is_named else 2, clip_on=False)
    axes.set(xlim=(0, end), ylim=(len(steps) + 0.6, 0.4))
    if is_named:
        axes.set_yticks(rows, labels, family=MONOSPACE, size=FONT_SIZE)
    else:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("time", color=MUTED, size=9)
    axes.tick_params(colors=MUTED, labelsize=FONT_SIZE, length=0)
    axes.tick_params("y", labelcolor=INK)
    axes.grid(color="#e4e7eb", linewidth=0.5)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)
    legend = {name: Patch(color=colour) for name, colour in colours.items()}
    if len(set(names)) > len(colours):
        legend["other actions"] = Patch(color=OTHER)
    add_words(figure, subject, [] if is_named else [f"The {len(steps):,} steps are numbered, not named."], legend)
