"""Timed literals and values in the task without time.

A predicate that only the clock changes, and that only plain conditions of actions ask for, leaves the task: it gives
each step *windows* in which to be scheduled (Gerevini, Saetti and Serina 2006). Any other timed change becomes a step,
an *appointment*, which the schedule must put at its time.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import inf

from attrs import evolve

from ...pddl.atoms import Atom
from ...pddl.expressions import Number
from ...pddl.lifted import Action, And, Condition, DurativeAction, Effect, LiftedProblem, Literal
from ...pddl.rewriting import conjuncts, needs_of
from ...pddl.strata import names_in, supports
from ...task.origin import Part
from .regression import all_of, changed_names

AT, PAST = "<at>", "<past>"
"""Begin the name of an appointment, and of the atom which says that it has been kept."""
Interval = tuple[Number | float, Number | float]


class Calendar:
    """What the timed changes of a problem mean for its actions."""

    def __init__(self, problem: LiftedProblem) -> None:
        self._problem, self._initial = problem, frozenset(problem.initial)
        self._changes: dict[tuple[Atom, bool], list[tuple[Number, Effect]]] = defaultdict(list)
        for change in problem.timed:
            for literal in change.effect.literals:
                self._changes[literal.atom, False].append((change.time, Effect((literal,))))
            for one in change.effect.assignments:
                self._changes[one.target, True].append((change.time, Effect((), assignments=(one,))))
        self._predicates = {atom[0] for atom, is_term in self._changes if not is_term}
        self._made = {(one.atom[0], one.negated) for event in problem.domain.events() for one in event.literals}

    def is_timed(self, literal: Literal) -> bool:
        """Whether it changes with time, and no action can make it true."""
        return literal.atom[0] in self._predicates and (literal.atom[0], literal.negated) not in self._made

    def timed_conditions(self, action: Action | DurativeAction) -> list[tuple[Literal, Part]]:
        """Its literals of that kind, and for which part it needs each: `WHOLE` is over all."""
        return [(one, when) for needs, when in _conditions(action) for one in needs_of(needs) if self.is_timed(one)]

    def windows(self, literal: Literal, *, joined: bool) -> list[Interval]:
        """When such a ground literal may hold. Unless they are `joined`, any change of its atom ends a window."""
        since: Number | float | None = -inf if (literal.atom in self._initial) != literal.negated else None
        found: list[Interval] = []
        for time, effect in self._changes.get((literal.atom, False), ()):
            holds = effect.literals[0].negated == literal.negated
            if since is not None and not (holds and joined):
                found.append((since, time))
                since = None
            since = time if holds and since is None else since
        return found if since is None else [*found, (since, inf)]

    @cached_property
    def appointments(self) -> dict[str, tuple[Number, Action]]:
        """By name, the time and the step of each. Those of one variable come in their order."""
        found: dict[str, tuple[Number, Action]] = {}
        for (atom, is_term), changes in self._changes.items():
            before: list[Condition] = []
            for time, effect in changes if is_term or atom[0] not in self._only_windows else ():
                name, past = f"{AT}{len(found)}", Literal((f"{PAST}{len(found)}",))
                needs = And((*before, evolve(past, negated=True)))
                found[name], before = (time, Action(name, (), needs, (effect, Effect((past,))))), [past]
        return found

    def past(self, time: Number) -> list[Atom]:
        """The atoms of the appointments up to that time."""
        return [step.effects[1].literals[0].atom for due, step in self.appointments.values() if due <= time]

    def untimed(self) -> LiftedProblem:
        """The problem with appointments for steps. A plan must keep those on which the goal or the metric rests."""
        problem, domain = self._problem, self._problem.domain
        if not problem.timed:
            return problem

        def kept(condition: Condition) -> Condition:
            return all_of(part for part in conjuncts(condition) if self._only_windows.isdisjoint(names_in(part)))

        def event(one: Action) -> Action:
            return evolve(one, precondition=kept(one.precondition))

        durative = [
            evolve(one, start=event(one.start), invariant=kept(one.invariant), end=event(one.end))
            for one in domain.durative_actions
        ]
        steps = [step for _, step in self.appointments.values()]
        read = names_in(problem.goal) | {term[0] for term in (problem.metric.terms() if problem.metric else ())}
        read.update(*[bases for name, bases in supports(domain.rules).items() if name in read])
        due = [step.effects[1].literals[0] for step in steps if not read.isdisjoint(changed_names([step]))]
        domain = evolve(
            domain,
            predicates={**domain.predicates, **{step.effects[1].literals[0].atom[0]: () for step in steps}},
            actions=(*map(event, domain.actions), *steps),
            durative_actions=tuple(durative),
        )
        return evolve(problem, domain=domain, goal=all_of([problem.goal, *due]), timed=())

    @cached_property
    def _only_windows(self) -> set[str]:
        domain = self._problem.domain
        conditions = [condition for one in domain.actions_by_name().values() for condition, _ in _conditions(one)]
        others: list[Condition] = [part for part in conjuncts(And(tuple(conditions))) if not isinstance(part, Literal)]
        others += [effect.condition for event in domain.events() for effect in event.effects]
        others += [self._problem.goal, *[rule.body for rule in domain.rules]]
        return self._predicates - changed_names(domain.events()) - names_in(And(tuple(others)))


def _conditions(action: Action | DurativeAction) -> Iterator[tuple[Condition, Part]]:
    if isinstance(action, Action):
        yield action.precondition, Part.START
    else:
        yield action.start.precondition, Part.START
        yield action.invariant, Part.WHOLE
        yield action.end.precondition, Part.END
