"""What surrounds every picture: the title and the caption above it, the legend below."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple

from plansearch.view.columns import width as columns_of
from plansearch.view.columns import wrap
from plansearch.view.style import INK, MUTED, Stroke
from plansearch.view.subject import Subject

# Lengths are in inches.
LEAST_WIDTH = 7.0
MARGIN = 0.3
TITLE_LINE, TITLE_CHARACTER = 0.28, 0.125
CAPTION_LINE, CAPTION_CHARACTER = 0.19, 0.076
LEGEND_LINE, LEGEND_KEY = 0.24, 0.45


def line_style(stroke: Stroke) -> Any:
    """The dashes of `stroke` as Matplotlib takes them."""
    return (0, stroke.dashes) if stroke.dashes else "solid"


def add_axes(figure: Figure, size: tuple[float, float], border: tuple[float, float, float] = (0, 0, 0)) -> Axes:
    """Size `figure` for axes of `size` inches, with a border to their left, below them and to their right."""
    left, below, right = border
    content = left + size[0] + right
    width, height = max(content + 2 * MARGIN, LEAST_WIDTH), size[1] + below
    figure.set_size_inches(width, height)
    return figure.add_axes((((width - content) / 2 + left) / width, below / height, size[0] / width, size[1] / height))


def add_words(
    figure: Figure, subject: Subject, notes: Sequence[str], legend: Mapping[str, Artist | tuple[Artist, ...]]
) -> None:
    """Make `figure` taller by the words about `subject`, and by a legend."""
    axes = figure.axes[0]
    width, height = figure.get_size_inches()
    room = width - 2 * MARGIN
    title = _wrapped([subject.title], room / TITLE_CHARACTER)
    caption = _wrapped([subject.caption, *notes], room / CAPTION_CHARACTER)
    labels = sorted((columns_of(label) * CAPTION_CHARACTER + LEGEND_KEY for label in legend), reverse=True)
    columns = max(sum(total <= room for total in accumulate(labels)), 1)
    below = ceil(len(legend) / columns) * LEGEND_LINE + MARGIN
    words = len(caption) * CAPTION_LINE + len(title) * TITLE_LINE
    total = below + height + words + 1.2 * MARGIN
    box = axes.get_position(original=True)
    figure.set_size_inches(width, total)
    axes.set_position((box.x0, (box.y0 * height + below) / total, box.width, box.height * height / total))
    y = total - 0.7 * MARGIN
    for lines, pitch, look in (
        (title, TITLE_LINE, {"size": 13, "weight": "bold", "color": INK}),
        (caption, CAPTION_LINE, {"size": 9.5, "color": MUTED}),
    ):
        for line in lines:
            y -= pitch
            figure.text(MARGIN / width, (y + pitch / 3) / total, line, fontdict=look)
    if legend:
        place: dict[str, Any] = {"loc": "lower center", "ncols": columns, "columnspacing": 1.4, "borderaxespad": 1.0}
        place["handler_map"] = {tuple: HandlerTuple(ndivide=None, pad=0)}  # several colours side by side
        keys: list[Any] = list(legend.values())
        figure.legend(keys, list(legend), frameon=False, fontsize=9, labelcolor=INK, **place)


def _wrapped(paragraphs: Sequence[str], columns: float) -> list[str]:
    return [part for paragraph in paragraphs for line in paragraph.split("\n") for part in wrap(line, int(columns))]
