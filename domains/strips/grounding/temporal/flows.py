"""Continuous effects in the task without time: all that flows while a step runs arrives just before its end.

That is exact if no other step uses the number meanwhile, which the schedule ensures for compressed steps. A bound that
holds at both ends of a steady change holds between them.

While split steps run, a number lies in a range: two more functions say how far it may have risen and fallen. A
condition must hold in all of that range, so a step waits for the end of one that it would disturb. In a `HOPEFUL`
splitting it need only hold somewhere in the range, and the times for that are sought afterwards. There a free duration
has a range too, as has whatever it changes. The validator has the last word on each plan of such a task.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial

from attrs import evolve

from ...pddl.atoms import Atom
from ...pddl.expressions import ADDITIVE, DURATION, Arithmetic, Expression, Number, evaluate, replacing, terms_in
from ...pddl.lifted import TRUE, Action, Assignment, Comparison, Condition, DurativeAction, Effect, Leaf, LiftedProblem
from ...pddl.rewriting import bindings, conjuncts, map_assignments, map_leaves, normal_form, substitute
from ...pddl.strata import names_in
from ...task.durations import LONG, Duration
from ...task.temporal import HOPEFUL, moment_of
from .regression import After, Inexpressible, all_of, any_of

RISE, FALL = "<rise>", "<fall>"
"""Begin the names of those two functions."""
CLOSED = {"<": "<=", ">": ">="}

Range = tuple[Expression, Expression]
"""The least and the most that a duration may turn out to be."""
FIXED: Range = (DURATION, DURATION)


def without_flows(problem: LiftedProblem, split: Collection[str] = ()) -> LiftedProblem:
    return Flows(problem, split).compiled() if problem.domain.flows() or HOPEFUL in split else problem


class Flows:
    """Those of a problem in which the actions of these names are split."""

    def __init__(self, problem: LiftedProblem, split: Collection[str]) -> None:
        self._problem, self._split, self._is_hopeful = problem, split, HOPEFUL in split
        self._names = {one.target[0] for one in problem.domain.flows()}
        overlap = any(action.flows and action.name in split for action in problem.domain.durative_actions)
        self._ranging = set(self._names) if overlap or self._is_hopeful else set()
        free = [action for action in problem.domain.durative_actions if self._range(action) != FIXED]
        changes = [one for action in free for one in (*action.start.assignments, *action.end.assignments)]
        compared = names_in(all_of([*problem.domain.conditions(), problem.goal]))
        self._ranging |= compared & {one.target[0] for one in changes if DURATION in terms_in(one.value)}

    def compiled(self) -> LiftedProblem:
        problem, domain, names = self._problem, self._problem.domain, sorted(self._ranging)
        values = {_spread(way, term): 0 for way in (RISE, FALL) for name in names for term in problem.terms_of(name)}
        for term, amount in self._under_way():
            values[term] += amount  # type: ignore[assignment]
        domain = evolve(
            domain,
            actions=tuple(map(self._event, domain.actions)),
            durative_actions=tuple(
                self._discrete(one) for action in domain.durative_actions for one in self._ways(action)
            ),
            functions={
                **domain.functions,
                **{way + one: domain.functions[one] for way in (RISE, FALL) for one in names},
            },
        )
        return evolve(problem, domain=domain, goal=self._condition(problem.goal), values={**problem.values, **values})

    def _under_way(self) -> Iterator[tuple[Atom, Number]]:
        """What is still to flow from the steps that run at the start."""
        problem, moment = self._problem, moment_of(self._problem)
        for origin, end in moment.begun.items() if self._ranging else ():
            action = problem.domain.actions_by_name()[origin.schema]
            assert isinstance(action, DurativeAction)
            for flow in action.flows:
                for binding in bindings(flow.parameters, problem.objects_of, origin.binding(action)):
                    for one in flow.assignments:
                        rate = evaluate(one.value, lambda term: problem.values.get(substitute(term, binding), 0))  # noqa: B023
                        yield _spread(_way(one), substitute(one.target, binding)), rate * (end - moment.time)

    def _ways(self, action: DurativeAction) -> list[DurativeAction]:
        """A step may end when a number is full, or at its upper bound. Only the sooner of the two applies."""
        duration = Duration(action)
        if action.name in self._split or set(duration.until_full) <= set(duration.bounds):
            return [action]
        return [action, evolve(action, duration=(*duration.until_full, *action.duration))]

    def _discrete(self, action: DurativeAction) -> DurativeAction:
        lasts = self._range(action)
        start, end = self._event(action.start, lasts), self._event(action.end, lasts)
        if not action.flows:
            return evolve(action, start=start, invariant=self._condition(action.invariant, lasts), end=end)
        steady = [part for part in conjuncts(action.invariant) if self._names.isdisjoint(names_in(part))]
        # An invariant holds on an open interval, so a number may reach a strict bound at its very ends.
        bounds = all_of(
            self._condition(evolve(part, operator=CLOSED.get(part.operator, part.operator)), lasts)
            for part in conjuncts(action.invariant)
            if isinstance(part, Comparison) and not part.negated and part not in steady
        )
        flow, rules = evolve(start, precondition=TRUE, effects=action.flows), self._problem.domain.rules
        arrival = map_assignments(flow, lambda one: evolve(one, value=Arithmetic("*", (one.value, DURATION)))).effects
        with suppress(Inexpressible):
            start = evolve(start, precondition=all_of([start.precondition, After(start, rules).condition(bounds)]))
        flown = self._event(evolve(flow, effects=arrival), lasts)
        if action.name in self._split:
            start = evolve(start, effects=(*start.effects, *_spreading(flow, "increase")))
            flown = evolve(flown, effects=(*flown.effects, *_spreading(flow, "decrease")))
        with suppress(Inexpressible):
            end = After(flown, rules).event(evolve(end, precondition=all_of([bounds, end.precondition])))
        plain = [one for effect in end.effects if effect.condition == TRUE for one in effect.assignments]
        overwritten = {one.target for one in plain if one.operator not in ADDITIVE}
        kept = map_assignments(flown, lambda one: None if one.target in overwritten else one).effects
        end = evolve(end, effects=(*kept, *end.effects))
        invariant = self._condition(all_of(steady), lasts)
        return evolve(action, duration=Duration(action).bounds, start=start, invariant=invariant, end=end, flows=())

    def _range(self, action: DurativeAction) -> Range:
        duration, stated = Duration(action), {bound.operator: bound.right for bound in action.duration}
        if not (self._is_hopeful and duration.is_free):
            return FIXED
        most = stated.get("<=", LONG)
        return stated.get(">=", 0), DURATION if most == duration.chosen and not duration.until_full else most

    def _event(self, event: Action, lasts: Range = FIXED) -> Action:
        """Its effects also widen the ranges by what another duration would do, if a longer one does more."""

        def leeway(less: Expression, more: Expression, is_undone: bool, one: Assignment) -> Assignment | None:
            amounts = _lasting(one.value, more), _lasting(one.value, less)
            if one.target[0] not in self._ranging or amounts[0] == amounts[1]:
                return None
            return Assignment("increase", _spread(_way(one, is_undone), one.target), Arithmetic("-", amounts))

        effects = event.effects
        for side in () if lasts == FIXED else ((DURATION, lasts[1], False), (lasts[0], DURATION, True)):
            widened = map_assignments(event, partial(leeway, *side)).effects
            effects += tuple(evolve(one, literals=()) for one in widened if one.assignments)
        return evolve(event, precondition=self._condition(event.precondition, lasts), effects=effects)

    def _condition(self, condition: Condition, lasts: Range = FIXED) -> Condition:
        is_exact = lasts == FIXED and self._ranging.isdisjoint(names_in(condition))
        return condition if is_exact else map_leaves(normal_form(condition), partial(self._leaf, lasts))

    def _leaf(self, lasts: Range, leaf: Leaf) -> Condition:
        if not isinstance(leaf, Comparison):
            return leaf
        if leaf.operator == "=":
            sides = [self._leaf(lasts, evolve(leaf, operator=operator)) for operator in ("<=", ">=")]
            return any_of(sides) if leaf.negated else all_of(sides)
        is_high = ((">" in leaf.operator) != leaf.negated) == self._is_hopeful
        left, right = self._extreme(leaf.left, is_high, lasts), self._extreme(leaf.right, not is_high, lasts)
        return evolve(leaf, left=left, right=right)

    def _extreme(self, expression: Expression, is_high: bool, lasts: Range) -> Expression:
        """At one end of its range, if no factor is negative."""
        if isinstance(expression, Arithmetic):
            first, *others = expression.operands
            rest = [self._extreme(one, is_high != (expression.operator in "-/"), lasts) for one in others]
            return evolve(expression, operands=(self._extreme(first, is_high, lasts), *rest))
        if isinstance(expression, tuple) and expression[0] in self._ranging:
            return Arithmetic("+" if is_high else "-", (expression, _spread(RISE if is_high else FALL, expression)))
        return lasts[is_high] if expression == DURATION else expression


def _lasting(expression: Expression, duration: Expression) -> Expression:
    return replacing(expression, lambda term: duration if term == DURATION else term)


def _spreading(flow: Action, operator: str) -> tuple[Effect, ...]:
    """Change the ranges by all that flows in a step."""

    def change(one: Assignment) -> Assignment:
        return Assignment(operator, _spread(_way(one), one.target), Arithmetic("*", (one.value, DURATION)))

    return map_assignments(flow, change).effects


def _way(flow: Assignment, is_undone: bool = False) -> str:
    return RISE if (flow.operator != "decrease") != is_undone else FALL


def _spread(way: str, term: Atom) -> Atom:
    return (way + term[0], *term[1:])
