"""Iterative-deepening A*."""

from collections.abc import Sequence

from attrs import frozen

from plansearch.engine.loops.deepening import DeepeningLoop
from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.result import Status
from plansearch.runs.run import Run
from plansearch.strategies.base import Method, explain_unproved


@frozen(kw_only=True)
class Deepening(Method):
    """IDA* that remembers `table_size` states and, beyond those, only its path."""

    table_size: int = 1 << 20

    def execute(self, run: Run, heuristics: Sequence[Heuristic]) -> Status:
        heuristic = heuristics[0]
        if heuristic.path_dependent:
            raise InputError(f"idastar cannot use {heuristic.name}, whose values depend on the path")
        loop = DeepeningLoop(run.space, run.nodes([heuristic]), run.statistics, self.table_size)
        loop.proves_bounds = heuristic.admissible
        run.attach(loop, optimal=True).run()
        status = run.conclude(loop, [heuristic], optimal=heuristic.admissible)
        if status is Status.SOLVED and not heuristic.admissible:
            explain_unproved(run, heuristic)
        return status


IDA_STAR = Deepening(
    name="idastar",
    summary="depth first under a rising bound on g + h, in little memory",
    guarantee="optimal with an admissible heuristic",
)
