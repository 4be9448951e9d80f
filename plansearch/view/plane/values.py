"""A policy on tiles: its values as colours, and its moves as arrows."""

from collections import defaultdict
from math import ceil, hypot
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from plansearch.scene import Point, Tiles
from plansearch.view.plane.picture import LEAST_FONT_SIZE, ScenePicture
from plansearch.view.plane.rasters import kinds_of
from plansearch.view.style import INK
from plansearch.view.subject import Subject

COLOURS = ListedColormap(colormaps["viridis_r"](np.linspace(0, 0.45, 128)))  # light enough for arrows and digits
LEAST_ARROW = 11  # in points


class ValuePicture(ScenePicture):
    """A tile has the best value of the policy's states on it, and an arrow for each way in which they leave it."""

    _has_bar = True

    def __init__(self, figure: Figure, subject: Subject) -> None:
        super().__init__(figure, subject)
        self._policy: Any = subject.policy
        self._states: dict[tuple[int, int], list[Any]] = defaultdict(list)
        for state in subject.policy or ():
            x, y = subject.domain.position(state)
            self._states[round(x), round(y)].append(state)

    def _draw_on_tiles(self, tiles: Tiles) -> None:
        is_reward = self._policy.maximize
        best = max if is_reward else min
        values = {tile: best(map(self._policy.value_of, states)) for tile, states in self._states.items()}
        palette = COLOURS.reversed() if is_reward else COLOURS
        colours = ScalarMappable(Normalize(min(values.values()), max(values.values())), palette)
        xs, ys = np.array(list(values)).T
        shades = colours.to_rgba(np.array(list(values.values()), float), bytes=True)
        if self._unit > LEAST_ARROW:  # the tile's own colour stays in view as a rim
            self._axes.scatter(xs, ys, (0.84 * self._unit) ** 2, shades / 255, marker="s", linewidths=0)
        else:
            image = np.zeros((*kinds_of(tiles).shape, 4), np.uint8)
            image[ys, xs] = shades
            self._show_image(image, (-0.5, -0.5, image.shape[1], image.shape[0]))
        self._add_bar(colours, f"expected {'reward' if is_reward else 'cost'} to go")
        marks = {
            tile: (f"{value:.3g}" if abs(value) < 100 else f"{value:.0f}", False) for tile, value in values.items()
        }
        if self._font_size(max((text for text, _ in marks.values()), key=len)) >= LEAST_FONT_SIZE:
            self._write_on_tiles(marks)
        self._draw_arrows()
        if any(len(states) > 1 for states in self._states.values()):
            self._notes.append("A tile has the best value of the policy's states on it.")

    def _draw_arrows(self) -> None:
        stride, arrows = ceil(LEAST_ARROW / self._unit), []
        for (x, y), states in self._states.items():
            if x % stride == y % stride == 0:
                ways = list(dict.fromkeys(filter(None, map(self._way_out, sorted(states, key=self._policy.value_of)))))
                arrows += [(x, y, *np.divide(way, hypot(*way))) for way in (ways if stride == 1 else ways[:1])]
        if arrows:
            length = 0.3 if stride == 1 else 0.7 * stride
            look: Any = {"angles": "xy", "scale_units": "xy", "scale": 1 / length, "units": "inches", "color": INK}
            look |= {"width": min(0.1 * length * self._unit, 1.2) / 72, "headwidth": 5, "headlength": 5}
            self._axes.quiver(*zip(*arrows, strict=True), pivot="tail" if stride == 1 else "mid", zorder=4, **look)
            self._legend["move"] = Line2D([], [], marker=">", color=INK, markersize=4, linewidth=1)
        if stride > 1:
            self._notes.append(f"Arrows are drawn on one row and column in {stride}.")

    def _way_out(self, state: Any) -> Point | None:
        """Where the policy's action is aimed; None if it stays on the tile."""
        domain = self._subject.domain
        (x, y), chances = domain.position(state), defaultdict[Point, float](float)
        for child, chance in self._policy.chances(state).items():
            there = domain.position(child)
            chances[there[0] - x, there[1] - y] += chance
        if self._scene.heading is not None:
            return self._scene.heading(state) if chances.keys() - {(0, 0)} else None
        likeliest = max(chances, key=chances.__getitem__)
        return likeliest if any(likeliest) else None
