"""Solving variants of a task, within an allowance of work.

Work is counted, not timed, so that an explanation is the same on every run. A unit is roughly a microsecond.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import inf
from time import process_time

from plansearch.engine.limits import budget
from plansearch.errors import InputError
from plansearch.result import Status
from plansearch.searching import search

from ..domain import Progression
from ..pddl.lifted import LiftedProblem
from ..pddl.rewriting import needs_of
from ..reader import ground_any
from ..task.ground import Task
from ..task.temporal import TemporalTask

PER_LITERAL, PER_FACT, PER_OPERATOR = 15, 2, 3  # to ground
PER_SEARCH, PER_SEARCHED_OPERATOR = 1000, 15  # to set a search up
OPERATORS_PER_UNIT = 50  # in the evaluation of one state
PER_TIMED_STATE = 40  # at least, since a search for a timed plan may turn to clocks
SPLIT_SLOWDOWN = 20  # where it has them from the start
PER_TRIAL = 60_000  # on one variant of several
MIN_EXPANSIONS = 300


class Clock:
    """Shares out the seconds that an explanation may take. They are CPU time, so a busy machine says no less."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._began = seconds, process_time()
        self.ran_out = False

    @contextmanager
    def until(self, share: float) -> Iterator[None]:
        """Leave the block once this share of the time is gone."""

        def audit() -> None:
            if process_time() - self._began >= share * self._seconds:
                raise budget.LimitReached("time-limit", own)

        own = budget.Budget(megabytes=inf)  # with a limit of its own, it audits from the start
        own.on_audit = audit
        try:
            with own:
                yield
        except budget.LimitReached as limit:
            if limit.owner is not own:
                raise
            self.ran_out = True


class Trials:
    """Says whether problems have a plan, and keeps count of the `work` that this took."""

    def __init__(self) -> None:
        self.work = 0

    def ground(self, problem: LiftedProblem) -> Task:
        budget.check()
        task = ground_any(problem)
        literals = sum(len(needs_of(action.precondition)) + len(action.literals) for action in problem.domain.events())
        self.work += PER_LITERAL * literals + PER_FACT * len(problem.initial) + PER_OPERATOR * len(task.operators)
        return task

    def first_solved(self, variants: Iterable[tuple[str, LiftedProblem]], allowance: int) -> str | None:
        """The sentence that comes with the first variant for which a plan is found."""
        limit = self.work + allowance
        for sentence, variant in variants:
            if self.solve(self.ground(variant), PER_TRIAL) is Status.SOLVED:
                return sentence
            if self.work >= limit:
                break
        return None

    def solve(self, task: Task, allowance: int) -> Status:
        """`SOLVED` with a validated plan, `UNSOLVABLE` with a proof, or else `INCOMPLETE`."""
        if task.unsolvable:
            return Status.UNSOLVABLE
        per_state = 5 + (len(task.operators) + len(task.axioms)) // OPERATORS_PER_UNIT
        if isinstance(task, TemporalTask):
            per_state = max(per_state, PER_TIMED_STATE) * (SPLIT_SLOWDOWN if task.split else 1)
        most = max(MIN_EXPANSIONS, allowance // per_state)
        try:
            result = search(Progression(task), fast=True, max_expansions=most, explain=False)
        except InputError:  # a variant may outgrow the numbers that a state can hold
            self.work += allowance
            return Status.INCOMPLETE
        self.work += PER_SEARCH + PER_SEARCHED_OPERATOR * len(task.operators) + per_state * result.stats.expanded
        return result.status if result.status in (Status.SOLVED, Status.UNSOLVABLE) else Status.INCOMPLETE
