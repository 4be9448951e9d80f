"""From a problem of unified-planning to the lifted model."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from attrs import evolve
from unified_planning import model

from plansearch.engine.limits import budget
from plansearch.errors import InputError

from ..pddl.atoms import Atom
from ..pddl.expressions import DURATION, TOTAL_COST, Arithmetic, Expression, exact
from ..pddl.lifted import (
    MINIMIZE_COST,
    Action,
    And,
    Assignment,
    Comparison,
    Condition,
    Domain,
    DurativeAction,
    Effect,
    LiftedProblem,
    Literal,
    Metric,
    Parameter,
)
from ..validator.timed import SEPARATION
from .effects import translated
from .expressions import Scope, Vocabulary


class Translation:
    """Translates one problem `source`, in the names of `words`."""

    def __init__(self, source: Any, words: Vocabulary) -> None:
        self.source, self.words = source, words
        if len(source.quality_metrics) > 1:
            raise InputError("more than one quality metric is not supported")
        self._metric: Any = next(iter(source.quality_metrics), None)
        self._is_timed = any(isinstance(action, model.DurativeAction) for action in source.actions)

    def problem(self) -> LiftedProblem:
        words, metric = self.words, self._lifted_metric()
        types = {name: frozenset(map(words.types.__getitem__, kind.ancestors)) for kind, name in words.types.items()}
        predicates: dict[str, tuple[Parameter, ...]] = {}
        functions: dict[str, tuple[Parameter, ...]] = {}
        for fluent, name in words.fluents.items():
            (predicates if fluent.type.is_bool_type() else functions)[name] = words.declare(fluent.signature, {})[0]
        stated = dict(self._initial_values())
        initial = tuple(atom for atom, value in stated.items() if value is True)
        values = {term: exact(value) for term, value in stated.items() if term[0] in functions}
        if metric == MINIMIZE_COST:
            functions[TOTAL_COST[0]], values[TOTAL_COST] = (), 0
        both = [self._action(action) for action in words.actions]
        actions = tuple(action for action in both if isinstance(action, Action))
        durative = tuple(action for action in both if isinstance(action, DurativeAction))
        predicates |= {_lock(action.name): action.parameters for action in durative}
        domain = Domain("unified", predicates, actions, (), functions, types, durative_actions=durative)
        objects = {name: types[words.types[thing.type]] for thing, name in words.objects.items()}
        goal = And(tuple([words.condition(part, {}) for part in self.source.goals]))
        return LiftedProblem("unified", domain, objects, initial, goal, values, metric)

    def _initial_values(self) -> Iterator[tuple[Atom, Any]]:
        """The defaults other than false, and then what is stated."""
        words = self.words
        for fluent, default in self.source.fluents_defaults.items():
            if not default.is_false():
                ranges = [[words.objects[thing] for thing in self.source.objects(one.type)] for one in fluent.signature]
                for atom in product([words.fluents[fluent]], *ranges):
                    budget.tick()
                    yield atom, default.constant_value()
        for expression, value in self.source.explicit_initial_values.items():
            yield words.atom(expression, {}), value.constant_value()

    def _lifted_metric(self) -> Metric | None:
        """Without one, we count the steps or, with durative actions, the makespan."""
        metric = self._metric
        if metric is None or (metric.is_minimize_makespan() and self._is_timed):
            return None
        if metric.is_minimize_makespan():
            raise InputError("a makespan without durative actions is not supported")
        if metric.is_minimize_sequential_plan_length():
            return MINIMIZE_COST if self._is_timed else None
        if metric.is_minimize_action_costs():
            return MINIMIZE_COST
        return Metric(self.words.number(metric.expression, {}), metric.is_maximize_expression_on_final_state())

    def _charge(self, action: Any, scope: Scope) -> list[Effect]:
        if self._lifted_metric() != MINIMIZE_COST:
            return []
        cost: Expression = 1
        if self._metric.is_minimize_action_costs():
            if (stated := self._metric.get_action_cost(action)) is None:
                raise InputError(f"the metric gives the action {action.name} no cost, and has no default")
            cost = self.words.number(stated, scope)
        return [Effect((), assignments=(Assignment("increase", TOTAL_COST, cost),))]

    def _action(self, action: Any) -> Action | DurativeAction:
        words = self.words
        name, (parameters, scope) = words.actions[action], words.declare(action.parameters, {})

        def event(conditions: Sequence[Condition], effects: Sequence[Any], more: Sequence[Effect]) -> Action:
            changes, guards = translated(effects, scope, words)
            return Action(name, parameters, And((*conditions, *guards)), (*changes, *more))

        if not isinstance(action, model.DurativeAction):
            needs = [words.condition(part, scope) for part in action.preconditions]
            return event(needs, action.effects, self._charge(action, scope))
        first, throughout, last = self._timed_conditions(action, scope)
        opening, closing = self._charge(action, scope), []
        if not self.source.self_overlapping:
            running = Literal((_lock(name), *[parameter.name for parameter in parameters]))
            first.append(idle := evolve(running, negated=True))
            opening.append(Effect((running,)))
            closing.append(Effect((idle,)))
        early, late = (
            [one for at, own in action.effects.items() if at.is_from_end() == is_late for one in own]
            for is_late in (False, True)
        )
        start, end = event(first, early, opening), event(last, late, closing)
        return DurativeAction(
            name, parameters, self._bounds(action.duration, scope), start, And(tuple(throughout)), end
        )

    def _timed_conditions(self, action: Any, scope: Scope) -> tuple[list[Condition], list[Condition], list[Condition]]:
        """At the start, over all, and at the end. A closed interval has its ends too."""
        first: list[Condition] = []
        throughout: list[Condition] = []
        last: list[Condition] = []
        for span, stated in action.conditions.items():
            conditions = [self.words.condition(part, scope) for part in stated]
            from_start, to_end = span.lower.is_from_start(), span.upper.is_from_end()
            first += conditions * (from_start and not span.is_left_open())
            throughout += conditions * (from_start and to_end)
            last += conditions * (to_end and not span.is_right_open())
        return first, throughout, last

    def _bounds(self, duration: Any, scope: Scope) -> tuple[Comparison, ...]:
        low, high = (self.words.number(bound, scope) for bound in (duration.lower, duration.upper))
        if duration.is_left_open():
            low = Arithmetic("+", (low, SEPARATION))
        if duration.is_right_open():
            high = Arithmetic("-", (high, SEPARATION))
        if low == high:
            return (Comparison("=", DURATION, low),)
        return Comparison(">=", DURATION, low), Comparison("<=", DURATION, high)


def _lock(action_name: str) -> str:
    """The predicate that keeps a step from overlapping itself."""
    return f"{action_name}-runs"
