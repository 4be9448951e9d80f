"""Continuous effects in the task without time: all that flows while a step runs arrives just before its end.

That is exact if no other step uses the number meanwhile, which the schedule ensures for compressed steps. A bound that
holds at both ends of a steady change holds between them.

While split steps run, a number lies in a range: two more functions say how far it may have risen and fallen. A
condition must hold in all of that range, so a step waits for the end of one that it would disturb. In a `HOPEFUL`
splitting it need only hold somewhere in the range, and the times for that are sought afterwards. The validator has the
last word on each plan of a task with flows.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress

from attrs import evolve

from ...pddl.atoms import Atom
from ...pddl.expressions import ADDITIVE, DURATION, Arithmetic, Expression, Number, evaluate
from ...pddl.lifted import TRUE, Action, Assignment, Comparison, Condition, DurativeAction, Effect, Leaf, LiftedProblem
from ...pddl.rewriting import bindings, conjuncts, map_assignments, map_leaves, normal_form, substitute
from ...pddl.strata import names_in
from ...task.durations import Duration
from ...task.temporal import HOPEFUL, moment_of
from .regression import After, Inexpressible, all_of, any_of

RISE, FALL = "<rise>", "<fall>"
"""Begin the names of those two functions."""
CLOSED = {"<": "<=", ">": ">="}
LONG = 10**6  # stands for a missing upper bound on a duration


def without_flows(problem: LiftedProblem, split: Collection[str] = ()) -> LiftedProblem:
    return Flows(problem, split).compiled() if problem.domain.flows() else problem


class Flows:
    """Those of a problem in which the actions of these names are split."""

    def __init__(self, problem: LiftedProblem, split: Collection[str]) -> None:
        self._problem, self._split, self._is_hopeful = problem, split, HOPEFUL in split
        self._names = {one.target[0] for one in problem.domain.flows()}
        overlap = any(action.flows and action.name in split for action in problem.domain.durative_actions)
        self._ranging = self._names if overlap or self._is_hopeful else set()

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
        start, end = self._event(action.start), self._event(action.end)
        if not action.flows:
            return evolve(action, start=start, invariant=self._condition(action.invariant), end=end)
        steady = [part for part in conjuncts(action.invariant) if self._names.isdisjoint(names_in(part))]
        # An invariant holds on an open interval, so a number may reach a strict bound at its very ends.
        bounds = all_of(
            self._condition(evolve(part, operator=CLOSED.get(part.operator, part.operator)))
            for part in conjuncts(action.invariant)
            if isinstance(part, Comparison) and not part.negated and part not in steady
        )
        flow, rules = evolve(start, precondition=TRUE, effects=action.flows), self._problem.domain.rules
        arrival = map_assignments(flow, lambda one: evolve(one, value=Arithmetic("*", (one.value, DURATION)))).effects
        with suppress(Inexpressible):
            start = evolve(start, precondition=all_of([start.precondition, After(start, rules).condition(bounds)]))
        if action.name in self._split:
            start = evolve(start, effects=(*start.effects, *_spreading(flow, "increase", DURATION)))
            arrival += _spreading(flow, "decrease", DURATION)
        if self._is_hopeful and Duration(action).is_free:
            stated = {bound.operator: bound.right for bound in action.duration}
            arrival += _spreading(flow, "increase", Arithmetic("-", (stated.get("<=", LONG), DURATION)))
            arrival += _spreading(flow, "increase", Arithmetic("-", (DURATION, stated.get(">=", 0))), is_undone=True)
        flown = evolve(flow, effects=arrival)
        with suppress(Inexpressible):
            end = After(flown, rules).event(evolve(end, precondition=all_of([bounds, end.precondition])))
        plain = [one for effect in end.effects if effect.condition == TRUE for one in effect.assignments]
        overwritten = {one.target for one in plain if one.operator not in ADDITIVE}
        kept = map_assignments(flown, lambda one: None if one.target in overwritten else one).effects
        end = evolve(end, effects=(*kept, *end.effects))
        return evolve(
            action, duration=Duration(action).bounds, start=start, invariant=all_of(steady), end=end, flows=()
        )

    def _event(self, event: Action) -> Action:
        return evolve(event, precondition=self._condition(event.precondition))

    def _condition(self, condition: Condition) -> Condition:
        is_exact = self._ranging.isdisjoint(names_in(condition))
        return condition if is_exact else map_leaves(normal_form(condition), self._leaf)

    def _leaf(self, leaf: Leaf) -> Condition:
        if not isinstance(leaf, Comparison):
            return leaf
        if leaf.operator == "=":
            sides = [self._leaf(evolve(leaf, operator=operator)) for operator in ("<=", ">=")]
            return any_of(sides) if leaf.negated else all_of(sides)
        is_high = ((">" in leaf.operator) != leaf.negated) == self._is_hopeful
        return evolve(leaf, left=self._extreme(leaf.left, is_high), right=self._extreme(leaf.right, not is_high))

    def _extreme(self, expression: Expression, is_high: bool) -> Expression:
        """At one end of its range, if no factor is negative."""
        if isinstance(expression, Arithmetic):
            first, *others = expression.operands
            rest = [self._extreme(one, is_high != (expression.operator in "-/")) for one in others]
            return evolve(expression, operands=(self._extreme(first, is_high), *rest))
        if isinstance(expression, tuple) and expression[0] in self._ranging:
            return Arithmetic("+" if is_high else "-", (expression, _spread(RISE if is_high else FALL, expression)))
        return expression


def _spreading(flow: Action, operator: str, time: Expression, *, is_undone: bool = False) -> tuple[Effect, ...]:
    """Change the ranges by what flows in that time."""

    def change(one: Assignment) -> Assignment:
        return Assignment(operator, _spread(_way(one, is_undone), one.target), Arithmetic("*", (one.value, time)))

    return map_assignments(flow, change).effects


def _way(flow: Assignment, is_undone: bool = False) -> str:
    return RISE if (flow.operator == "increase") != is_undone else FALL


def _spread(way: str, term: Atom) -> Atom:
    return (way + term[0], *term[1:])
