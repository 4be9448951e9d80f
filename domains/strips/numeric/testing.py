"""Hypothesis strategies for tasks with numbers, small enough that every state can be visited."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import TypeVar

from hypothesis import strategies as st

from ..grounding.grounder import ground
from ..pddl.atoms import Atom
from ..pddl.expressions import TOTAL_TIME, Arithmetic, Expression, Number
from ..pddl.lifted import (
    ROOT_TYPE,
    TRUE,
    Action,
    And,
    Assignment,
    Comparison,
    Condition,
    Domain,
    Effect,
    Exists,
    Forall,
    LiftedProblem,
    Literal,
    Metric,
    Not,
    Or,
    Parameter,
    Rule,
)
from ..task.ground import Task

OBJECTS = {name: frozenset([ROOT_TYPE]) for name in "ab"}
ANY = (Parameter("?o"),)
X, LEVELS, SIZE, SPENT = ("x",), (("level", "a"), ("level", "b")), ("size", "a"), ("spent",)
FLUENTS: Sequence[Atom] = (X, *LEVELS)
HIGHEST = 4
HALF, TENTH = Fraction(1, 2), Fraction(1, 10)
FIRST_VALUES: Sequence[Number] = (0, 1, 0, 2, HALF)
PRICES: Sequence[Expression] = (1, 0, 2, TENTH, 7, Arithmetic("*", (X, X)))
METRICS = (
    None,
    Metric(SPENT),
    Metric(Arithmetic("+", (SPENT, TOTAL_TIME))),
    Metric(Arithmetic("-", (10, SPENT)), maximize=True),
    Metric(X, maximize=True),
    Metric(Arithmetic("*", (X, LEVELS[0]))),
)

T = TypeVar("T")
_integers = cache(st.integers)


def tasks() -> st.SearchStrategy[Task]:
    """Ground tasks, solvable or not, with linear and other arithmetic, undefined values and all kinds of metric."""
    return problems().map(ground)


@st.composite
def problems(draw: st.DrawFn) -> LiftedProblem:
    """The lifted problems behind `tasks`."""
    return _Author(draw).problem()


class _Author:
    """Draws the parts of one problem. The first option of each choice is the simplest.

    States are few because an action either moves a fluent by a whole multiple of the others, and only while it is
    small, or applies just once.
    """

    def __init__(self, draw: st.DrawFn) -> None:
        self.draw = draw
        self.predicates = ["p", "q"]

    def problem(self) -> LiftedProblem:
        rules = (Rule("d", (), self.condition(FLUENTS, 1)),) if self.pick((False, False, True)) else ()
        self.predicates += [rule.predicate for rule in rules]
        actions = [self.repeatable(f"act{number}") for number in range(1, self.pick((1, 3, 4, 5, 6)) + 1)]
        actions += [self.single(name) for name in ("first", "second")[: self.pick((0, 1, 2))]]
        predicates: dict[str, tuple[Parameter, ...]] = dict.fromkeys([*self.predicates, "did-first", "did-second"], ())
        domain = Domain(
            "generated",
            predicates,
            tuple(actions),
            rules,
            {"x": (), "level": ANY, "size": ANY, "spent": ()},
            constants=OBJECTS,
        )
        values: dict[Atom, Number] = {SPENT: 0, SIZE: self.pick((1, 2))}
        values |= {term: self.pick(FIRST_VALUES) for term in FLUENTS[: self.pick((3, 3, 3, 2))]}
        wanted: list[Condition] = [Comparison(">=", self.pick(FLUENTS), self.pick((2, 3, HIGHEST)))]
        wanted += [self.condition(FLUENTS, 1) for _ in range(self.pick((0, 1, 1, 2)))]
        return LiftedProblem("generated", domain, OBJECTS, (), And(tuple(wanted)), values, self.pick(METRICS))

    def repeatable(self, name: str) -> Action:
        parameters = self.pick(((), ANY))
        terms = (X, ("level", "?o"), LEVELS[0]) if parameters else FLUENTS
        needs = [self.condition(terms, 1) for _ in range(self.pick((0, 0, 1)))]
        effects = [Effect(tuple([self.literal("pq") for _ in range(self.pick((0, 1)))]))]
        for _ in range(self.pick((1, 1, 2))):
            target, operator = self.pick(terms), self.pick(("increase", "increase", "decrease", "assign"))
            amounts: Sequence[Expression] = (1, 2, 1, 3, self.pick(terms), ("size", "?o") if parameters else SIZE)
            amount = self.pick(amounts)
            if isinstance(amount, tuple) or operator == "increase":
                needs.append(Comparison("<", target, HIGHEST))
            if isinstance(amount, tuple) or operator == "decrease":
                needs.append(Comparison(">=", target, self.pick((1, 0))))
            effects.append(Effect((), self.guard(terms), (), (Assignment(operator, target, amount),)))
        price = self.pick(PRICES)
        effects.append(Effect((), self.guard(terms), (), (Assignment("increase", SPENT, price),)))
        return Action(name, parameters, And(tuple(needs)), tuple(effects))

    def single(self, name: str) -> Action:
        parameters = self.pick(((), (), ANY))
        terms = (("level", "?o"), X) if parameters else FLUENTS
        operator = self.pick(("assign", "increase", "scale-up", "scale-down", "decrease"))
        change = Assignment(operator, self.pick(terms), self.expression(terms))
        done = Effect((Literal((f"did-{name}",)),), assignments=(Assignment("increase", SPENT, 1),))
        effects = done, Effect((), self.guard(terms), parameters, (change,))
        return Action(name, (), Literal((f"did-{name}",), negated=True), effects)

    def guard(self, terms: Sequence[Atom]) -> Condition:
        return self.condition(terms, 1) if self.pick((False, False, False, True)) else TRUE

    def condition(self, terms: Sequence[Atom], depth: int) -> Condition:
        kind = self.pick((Comparison, Literal, Comparison, *[Or, Not, Forall, Exists] * depth))
        if kind is Comparison:
            return Comparison(self.pick((">=", "<=", ">", "<", "=")), self.pick(terms), self.expression(terms))
        if kind is Forall or kind is Exists:
            return (Forall if kind is Forall else Exists)(ANY, self.condition((("level", "?o"), X), 0))
        if kind is Literal:
            return self.literal(self.predicates)
        one, other = self.condition(terms, 0), self.condition(terms, 0)
        return Or((one, other)) if kind is Or else Not(And((one, other)))

    def expression(self, terms: Sequence[Atom]) -> Expression:
        operands: Sequence[Expression] = (1, 2, *terms, 3, HALF)
        one, other = self.pick(operands), self.pick(operands)
        operator = self.pick(("", "", "", "+", "-", "*", "/"))
        return Arithmetic(operator, (one, other)) if operator else one

    def literal(self, predicates: Sequence[str]) -> Literal:
        return Literal((self.pick(predicates),), self.pick((False, False, True)))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.draw(_integers(0, len(options) - 1))]
