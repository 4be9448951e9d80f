"""A policy in the plane: simulated runs, and where they are lost."""

from collections import Counter
from itertools import pairwise
from math import sqrt

from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from plansearch.result import Status
from plansearch.scene import Point
from plansearch.view.plane.picture import ScenePicture
from plansearch.view.style import STROKES

RUNS, MOST_STEPS = 200, 2_000
WON, LOST = STROKES["expanded"].colour, STROKES["plan"].colour


class RunsPicture(ScenePicture):
    """The runs have the seeds from 0. The more of them make a move, the wider it is drawn."""

    def _draw_moves(self) -> None:
        policy, position = self._subject.policy, self._subject.domain.position
        assert policy is not None
        runs = [policy.run(seed, MOST_STEPS) for seed in range(RUNS)]
        paths = [[tuple(position(state)) for state in run.states or ()] for run in runs]
        failed = [path for path, run in zip(paths, runs, strict=True) if run.status is not Status.SOLVED]
        lost = [path for path in failed if len(path) <= MOST_STEPS]
        self._draw_counted("runs", Counter(move for path in paths for move in pairwise(path)), WON)
        self._draw_counted("last move of a lost run", Counter(tuple(path[-2:]) for path in lost if path[1:]), LOST)
        if lost:
            self._mark("lost", list({path[-1]: None for path in lost}), "X", color=LOST, markersize=9)
        self._notes.append(f"Of {RUNS} simulated runs, {RUNS - len(failed)} reach the goal.")
        if unfinished := len(failed) - len(lost):
            self._notes.append(f"Another {unfinished} are still under way after {MOST_STEPS:,} steps.")

    def _draw_counted(self, label: str, moves: Counter[tuple[Point, ...]], colour: str) -> None:
        if moves:
            widths = [0.4 + 4 * sqrt(min(count / RUNS, 1)) for count in moves.values()]
            lines = LineCollection(list(moves), colors=colour, linewidths=widths, alpha=0.7, capstyle="round")
            self._axes.add_collection(lines)
            self._legend[label] = Line2D([], [], color=colour, linewidth=2)
