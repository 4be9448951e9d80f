"""What is said after the verdict "unsolvable"."""

from collections.abc import Iterator
from contextlib import nullcontext

from plansearch.engine.limits.budget import LimitReached
from plansearch.result import Repair, Status

from ..grounding.grounder import ground, whole
from ..grounding.temporal.relaxation import relaxed
from ..pddl.lifted import And, Condition, LiftedProblem, Literal, leaves
from ..pddl.rewriting import conjuncts, needs_of, normal_form
from ..task.ground import Task
from .chain import chain
from .changes import AddFact, Change, DropGoal, Guesses
from .conflicts import Conflict, missing_values, mutex_group, smallest_conflict, unmet_comparisons, used_up
from .deadlines import missed_deadline, tight_deadlines
from .durations import with_merged_actions
from .formulas import Kind, kinds_behind, kinds_in, listing, with_goals
from .missing_effects import missing_effects
from .missing_facts import missing_facts
from .reach import Reach, TimedReach
from .repairs import FIRST_TRIAL, confirmed
from .screening import screened
from .sorts import Sorts
from .trials import Clock, Trials

MAX_NAMED = 12
LEAST_SECONDS = 1.6
SCREENING, REPAIRING = 0.4, 0.85  # the shares of the time by which each must be done


def explain(task: Task, seconds: float = 0) -> Iterator[str | Repair]:
    """Notes and repairs for a task that took `seconds` to prove unsolvable.

    The work is counted. Only on a large task does the clock end it: after as long again, or `LEAST_SECONDS`.
    """
    if (problem := task.problem) is None:
        return
    # That a search finds no timed plan proves nothing. There are then repairs, but no cause.
    proved = task.unsolvable or not task.has_durative_actions
    if proved and problem.timed and (notes := missed_deadline(problem)):
        yield from notes
        return
    clock = Clock(max(seconds, LEAST_SECONDS))
    reach = None
    with clock.until(REPAIRING) if task.partial or not proved else nullcontext():
        if not proved and Trials().solve(task, FIRST_TRIAL) is Status.SOLVED:
            return  # the strategy was at fault
        if not proved and (repair := tight_deadlines(problem)):
            yield repair
            return
        relaxation = ground(relaxed(problem)) if problem.is_temporal else task
        reach = (TimedReach if problem.is_temporal else Reach)(whole(relaxation), problem)
    if reach is not None:
        yield from Explanation(problem, reach, clock, proved).items()
    elif proved:
        yield "The task is too large to look for the cause."


class Explanation:
    """A chain is found first, in case a limit strikes, and is then led to the likeliest repair."""

    def __init__(self, problem: LiftedProblem, reach: Reach, clock: Clock, proved: bool) -> None:
        self._problem = problem
        self._proved = proved
        self._clock = clock
        self._trials = Trials()
        self._goals = list(dict.fromkeys(conjuncts(problem.goal)))
        self._reach = reach
        self._lost = self._lost_goals()
        self._needs_deletes = not self._lost
        if self._needs_deletes:
            reach.heed_mutexes()
            self._lost = self._lost_goals()
        self._mutex = [] if self._lost else reach.mutex_pair(needs_of(And(tuple(self._goals))))
        self._conflict = Conflict(self._lost[:1] or list(self._mutex) or self._goals)
        self._repairs: list[Change] = []
        self._hope: Reach | None = None
        self._supplied: set[Literal] = set()
        self._details: list[str] = []

    def items(self) -> Iterator[str | Repair]:
        try:
            if self._lost:
                self._follow_chain()
            with self._clock.until(REPAIRING):
                self._find_repairs()
            if self._hope is not None:
                self._follow_chain()
            with self._clock.until(1):
                if not self._proved:
                    self._details += filter(None, [missing_values(self._problem, self._trials)])
                elif self._needs_deletes:
                    self._find_conflict()
        except (LimitReached, KeyboardInterrupt):
            yield from self._report()
            yield "The explanation was cut short."
            raise
        yield from self._report()
        if self._clock.ran_out and not self._repairs:
            yield "The search for repairs ran out of time."

    def _lost_goals(self) -> list[Condition]:
        return [goal for goal in self._goals if self._reach.obstacles(normal_form(goal), {})]

    def _find_repairs(self) -> None:
        for change, task in confirmed(self._problem, self._guesses(), self._trials):
            self._repairs.append(change)
            if len(self._repairs) == 1 and self._lost and not isinstance(change, DropGoal):
                repaired = with_merged_actions(change.apply(self._problem))
                timeless = ground(repaired) if self._problem.is_temporal else task
                hope = Reach(timeless, repaired)
                # To put a thing in two places gets round the cause, so the chain is not led there.
                if not (isinstance(change, AddFact) and hope.has_rival_at_start(change.atom)):
                    self._hope, self._supplied = hope, change.supplies(timeless)

    def _guesses(self) -> Guesses:
        problem, sorts = self._reach.problem, Sorts(self._reach.problem)
        wanted = self._kinds_that_may_help()
        guesses = missing_facts(problem, sorts, [predicate for predicate, negated in wanted if not negated])
        guesses |= missing_effects(problem, sorts, wanted, {one.name for one in self._problem.domain.durative_actions})
        with self._clock.until(SCREENING):
            guesses = screened(problem, guesses, sorts, self._trials)
        if len(self._lost) <= 1:
            score = -3 if len(self._goals) == 1 else 2.5 if self._mutex else 0
            guesses |= {DropGoal(goal): score for goal in self._conflict.goals}
        return guesses

    def _kinds_that_may_help(self) -> list[Kind]:
        """One change must bring every lost goal within reach, so it must lie behind each."""
        domain = self._reach.problem.domain
        goals = {frozenset(kinds_in(goal)): goal for goal in self._lost or [self._problem.goal]}
        common = set.intersection(*[kinds_behind(goal, domain) for goal in goals.values()])
        basic = domain.predicates.keys() - domain.derived
        return sorted(kind for kind in common if kind[0] in basic)

    def _follow_chain(self) -> None:
        start = self._reach.obstacles(normal_form(self._lost[0]), {})[0]
        opening = [f"It lacks {start}."] if start != self._lost[0] else []
        self._details = opening + chain(start, self._reach, self._hope, self._supplied)

    def _find_conflict(self) -> None:
        for conflict in smallest_conflict(self._problem, self._conflict.goals, self._trials):
            self._conflict = conflict
        # Much is used up in a sound model too. Where a chain gave a cause, only the repair's own fact is of interest.
        suspects = [change.subject for change in self._repairs[:1]] if self._lost else self._problem.domain.predicates
        problem = with_goals(self._problem, self._conflict.goals)
        cause = None
        if not self._lost and not self._mutex:
            cause = missing_values(problem, self._trials) or unmet_comparisons(problem, self._trials)
        cause = cause or used_up(self._reach.task, problem, suspects, self._trials)
        if cause is None and self._conflict.goals == self._mutex:
            cause = mutex_group(self._mutex, self._reach)
        self._details += filter(None, [cause])

    def _report(self) -> Iterator[str | Repair]:
        if self._proved:
            yield self._verdict()
        yield from self._details
        # To drop the only goal says nothing of the slip.
        repairs = sorted(self._repairs, key=lambda change: isinstance(change, DropGoal) and len(self._goals) == 1)
        for number, change in enumerate(repairs):
            yield f"{'Or' if number else 'There is a plan if you'} {change}."
            yield change.repair()

    def _verdict(self) -> str:
        goals = self._conflict.goals
        lines = sorted({leaf.line for leaf, _ in leaves(And(tuple(goals)))} - {0})
        place = f" on line {lines[0]}" if lines else ""
        if len(lines) > 1:
            place = f" on lines {listing(lines)}"
        named = listing(goals, MAX_NAMED) + place
        if len(goals) == 1:
            others = f" Nor can {listing(self._lost[1:], 2)}." if self._lost[1:] else ""
            return f"The goal {named} can never hold.{others}"
        fewer = ", though each can alone" if len(goals) == 2 else ", though any fewer of them can"
        return f"The goals {named} can never hold together{fewer * self._conflict.minimal}."
