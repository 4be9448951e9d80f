"""Grounding a problem with time, with as few of its actions split as may do."""

from collections.abc import Sequence

from attrs import evolve, fields

from ...pddl.lifted import FALSE, LiftedProblem
from ...task.ground import Task
from ...task.temporal import TemporalTask
from ..grounder import ground
from .compiling import compiled, splittings
from .critical_path import CriticalPath


def ground_temporal(problem: LiftedProblem, options: Sequence[frozenset[str]] | None = None) -> TemporalTask:
    """The task under the first of these splittings that grounding does not prove hopeless.

    It is `unsolvable` only if no overlap of any kind could help.
    """
    split, *further = splittings(problem) if options is None else options
    if options is None and problem.timed and CriticalPath(problem).end is None:
        hopeless = ground(compiled(evolve(problem, goal=FALSE), split))
        return temporal_task(problem, hopeless, split, (), unsolvable=True)
    timeless = ground(compiled(problem, split))
    if timeless.unsolvable and CriticalPath(problem).end is None:
        return temporal_task(problem, timeless, split, (), unsolvable=True)
    if timeless.unsolvable and further:
        return ground_temporal(problem, further)
    return temporal_task(problem, timeless, split, further)


def temporal_task(
    problem: LiftedProblem,
    timeless: Task,
    split: frozenset[str],
    further: Sequence[frozenset[str]],
    *,
    unsolvable: bool = False,
) -> TemporalTask:
    shared = {each.name: getattr(timeless, each.name) for each in fields(Task)}
    shared |= {"problem": problem, "unsolvable": unsolvable}
    return TemporalTask(**shared, timeless=timeless, split=split, further=tuple(further))
