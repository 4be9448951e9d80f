"""A task with time."""

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from ..pddl.expressions import Number
from ..pddl.lifted import LiftedProblem
from .ground import Task
from .origin import Origin

HOPEFUL = "<hopeful>"
"""Among the names of a splitting, it says that a number is taken to have whichever value some timing could give it."""


@frozen(eq=False, repr=False, kw_only=True)
class TemporalTask(Task):
    """Its `problem` has the durative actions and timed changes. Its atoms and operators are those of `timeless`."""

    timeless: Task
    """The ground task in which the actions named in `split` are two steps each, and the others one."""
    split: frozenset[str]
    further: tuple[frozenset[str], ...]
    """The larger splittings to try if this has no plan."""

    @property
    def has_durative_actions(self) -> bool:
        """Timed literals alone give the steps times too."""
        return True

    @property
    def has_timetables(self) -> bool:
        """Whether a search must keep them. If not, every plan of the task without time can be scheduled."""
        return bool(self.split or (self.problem and (self.problem.timed or self.problem.domain.flows())))


@frozen
class Moment:
    """When a plan begins, and what is then under way."""

    time: Number = 0
    begun: Mapping[Origin, Number] = field(factory=dict)
    """When each running action ends. Each has a schema of its own, which does the rest of it."""
    running: Mapping[str, Any] = field(factory=dict)
    """By that schema, what a state knows of it."""
    recent: tuple[tuple[Number, Any], ...] = ()
    """The times and footprints of the events that are so recent that a new one may interfere."""


@frozen(kw_only=True)
class Resumed(LiftedProblem):
    """A problem that begins in the middle of a plan. Its timed changes are those still to come."""

    moment: Moment


def moment_of(problem: LiftedProblem) -> Moment:
    return problem.moment if isinstance(problem, Resumed) else Moment()
