"""What a timetable must know of each step of a problem. Times are in ticks."""

from collections import ChainMap
from collections.abc import Mapping
from functools import cache
from math import inf
from typing import NamedTuple

from attrs import evolve

from plansearch.engine.limits import budget

from ...grounding.temporal.footprints import Access, Footprint, Footprints, Pattern, Truth, Use, Variable
from ...grounding.temporal.timed import Calendar
from ...pddl.atoms import Atom
from ...pddl.expressions import Number
from ...pddl.lifted import Action, DurativeAction, LiftedProblem, Literal
from ...pddl.rewriting import conjuncts, instance, needs_of, substitute
from ...task.durations import GAP, TICKS, Duration, Span, varying
from ...task.ground import Task
from ...task.origin import Origin, Part
from ...task.temporal import HOPEFUL, moment_of

SHARED_ORDER: Variable = (("<order>",), False)


class Window(NamedTuple):
    """The start, the end or the whole of a step must lie in one of these closed intervals."""

    part: Part
    intervals: tuple[tuple[float, float], ...]


class Step(NamedTuple):
    """A ground action, whole. One without a duration has only a start."""

    start: list[Use]
    end: list[Use]
    span: Span | None
    """None if it depends on the state."""
    windows: list[Window]
    held: list[Variable]
    """The atoms that its invariant needs."""
    is_computed: bool = False
    """Whether its duration depends on the numbers, or they on it."""


class Steps:
    """Those of one problem, in which the actions named in `split` are split."""

    def __init__(self, problem: LiftedProblem, split: frozenset[str]) -> None:
        self.problem, self._calendar, self._footprints = problem, Calendar(problem), Footprints(problem)
        durative = problem.domain.durative_actions
        self._initial, self._varying, moment = frozenset(problem.initial), varying(problem), moment_of(problem)
        self._derived, self._is_hopeful = problem.domain.derived, HOPEFUL in split
        self.are_times_enough = not (self._is_hopeful and any(one.flows and one.name in split for one in durative))
        """Whether it cannot harm to have the same facts sooner. A step may have to wait for a number to flow."""
        self.actions = problem.domain.actions_by_name() | {
            name: step for name, (_, step) in self._calendar.appointments.items()
        }
        self.timed = {Origin(name): ticks(time) for name, (time, _) in self._calendar.appointments.items()}
        self.begun = {origin: ticks(end) for origin, end in moment.begun.items()}
        self.now, self.recent = ticks(moment.time), [(ticks(time), used) for time, used in moment.recent]
        self._durations = {action.name: Duration(action) for action in durative}
        self._orders = self._ordered(split)
        self._schema, self._window, self.usual = cache(self._new_schema), cache(self._new_window), cache(self.of)

    def of(self, origin: Origin, first: Truth | None = None, last: Truth | None = None) -> Step:
        """`first` and `last` know the states before its start and its end, and so which effects stay idle."""
        budget.tick()
        action, (starting, ending, watched, timed) = self.actions[origin.schema], self._schema(origin.schema)
        binding = origin.binding(action)
        started = starting.of(binding, first or self._static_truth)

        def truth(atom: Atom) -> bool | None:
            """The end of a compressed step comes after what its start has changed."""
            is_kept = started.get((atom, False), Access.READ) is Access.READ
            return (last or first or self._static_truth)(atom) if is_kept or last else None

        watches = [((substitute(atom, binding), is_term), Access.WATCH) for atom, is_term in watched]
        start, end = self._uses(started) + watches, self._uses(ending.of(binding, truth)) + watches
        windows = [self._window(instance(one, binding), part) for one, part in timed]
        if origin in self.timed:
            return Step(start, [], (0, 0), [Window(Part.START, ((self.timed[origin],) * 2,))], [])
        if origin in self.begun:
            length = self.begun[origin] - self.now
            return Step([], end, (length, length), [*windows, Window(Part.START, ((self.now,) * 2,))], [])
        if isinstance(action, Action):
            return Step(start, end, (0, 0), windows, [])
        held = [(substitute(one.atom, binding), False) for one in needs_of(action.invariant) if not one.negated]
        span = None if origin.schema in self._varying else self.span(origin, {})
        return Step(start, end, span, windows, held, span is None or self._durations[origin.schema].is_read)

    def usable(self, task: Task) -> Task:
        """The task without the operators that need a timed literal which never holds."""

        def has_windows(origin: Origin) -> bool:
            timed, binding = self._schema(origin.schema)[-1], origin.binding(self.actions[origin.schema])
            return all(self._window(instance(one, binding), part).intervals for one, part in timed)

        if not self.problem.timed:
            return task
        return evolve(task, operators=tuple([one for one in task.operators if has_windows(one.origin)]))

    def span(self, origin: Origin, values: Mapping[Atom, Number]) -> Span:
        """Where these terms have other values than at the start. It is 0 where the duration is undefined.

        The step cannot start there, but a heuristic asks all the same, and the task may have kept the step's end.
        """
        known = ChainMap(values, self.problem.values) if values else self.problem.values  # type: ignore[arg-type]
        binding = origin.binding(self.actions[origin.schema])
        try:
            return self._durations[origin.schema].span(known, binding, hopeful=self._is_hopeful)
        except (KeyError, ZeroDivisionError):
            return 0, 0

    def terms_of_span(self, origin: Origin) -> list[Atom]:
        duration, binding = self._durations[origin.schema], origin.binding(self.actions[origin.schema])
        return [substitute(term, binding) for term in duration.terms()]

    def is_known(self, atom: Atom) -> bool:
        """Whether the states of the task without time tell its truth."""
        return not (self._calendar.is_timed(Literal(atom)) or self._calendar.is_timed(Literal(atom, True)))

    def _static_truth(self, atom: Atom) -> bool | None:
        return None if atom[0] in self._footprints.changing or atom[0] in self._derived else atom in self._initial

    def _new_schema(self, name: str) -> tuple[Pattern, Pattern, list[Variable], list[tuple[Literal, Part]]]:
        action, footprints = self.actions[name], self._footprints
        starting, timed = footprints.pattern(action), self._calendar.timed_conditions(action)
        if isinstance(action, Action):
            return starting, Pattern([]), [], timed
        return starting, footprints.pattern(action, is_end=True), footprints.mentioned(action.invariant, {}), timed

    def _new_window(self, literal: Literal, part: Part) -> Window:
        """An event must keep clear of a change. An invariant may begin or end with one."""
        gap, windows = 0 if part is Part.WHOLE else GAP, self._calendar.windows(literal, joined=part is Part.WHOLE)
        return Window(part, tuple([(ticks(since) + gap, ticks(until) - gap) for since, until in windows]))

    def _ordered(self, split: frozenset[str]) -> dict[str, bool]:
        """An invariant is tested on the changes in the order of the search: with `(or p q)`, q must come before p goes.

        These are the names whose changes must keep that order, and whether it is shared with other variables.
        """
        orders: dict[str, bool] = {}
        for action in self.actions.values():
            if isinstance(action, DurativeAction) and action.name in split:
                for part in conjuncts(action.invariant):
                    variables = self._footprints.mentioned(part, {})
                    if not isinstance(part, Literal) or part.atom[0] in self._derived:
                        orders |= {atom[0]: orders.get(atom[0]) or len(variables) > 1 for atom, _ in variables}
        return orders

    def _uses(self, footprint: Footprint) -> list[Use]:
        uses = list(footprint.items())
        ordered = [
            variable for variable, access in uses if access is not Access.READ and variable[0][0] in self._orders
        ]
        return uses + [(SHARED_ORDER if self._orders[one[0][0]] else one, Access.ORDER) for one in ordered]


def ticks(time: Number | float) -> int:
    return time if abs(time) == inf else round(time * TICKS)  # type: ignore[return-value]
