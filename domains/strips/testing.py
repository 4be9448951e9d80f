"""Hypothesis strategies for planning tasks, small enough that every state can be visited."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import TypeVar

from attrs import evolve
from hypothesis import strategies as st

from .building import action, make_task
from .domain import Progression
from .grounding.grounder import ground
from .pddl.atoms import Atom
from .pddl.expressions import Number, exact
from .pddl.lifted import (
    EQUALS,
    MINIMIZE_COST,
    ROOT_TYPE,
    TRUE,
    Action,
    And,
    Condition,
    Domain,
    Effect,
    Exists,
    Forall,
    Imply,
    LiftedProblem,
    Literal,
    Not,
    Or,
    Parameter,
    Rule,
    literals_in,
)
from .pddl.strata import self_negating, stratify
from .task.ground import Task

MAX_ATOMS = 8
LETTERS = "pqrstuvw"
TYPES = {ROOT_TYPE: frozenset([ROOT_TYPE]), "item": frozenset(["item", ROOT_TYPE])}
COSTS = (1, 0, 2, 3, 7)
PRICE = "price"

T = TypeVar("T")
_integers = cache(st.integers)  # a task takes hundreds of draws, and making a strategy costs as much as one
_ATOM = st.sampled_from(LETTERS)
_FEW_ATOMS = st.sampled_from((0, 0, 1, 1, 2)).flatmap(cache(lambda count: st.tuples(*[_ATOM] * count)))
_MOSTLY = st.sampled_from((False, *[True] * 5))
_NEARLY_ALWAYS = st.sampled_from((False, *[True] * 24))
_STEP = st.tuples(_NEARLY_ALWAYS, _MOSTLY, _FEW_ATOMS, _FEW_ATOMS, _MOSTLY, st.sampled_from(COSTS))
_STEPS = st.one_of([st.lists(_STEP, min_size=fewest, max_size=16) for fewest in (1, 5, 9, 12)])


def tasks(*, adl: bool = True) -> st.SearchStrategy[Task]:
    """Ground tasks, solvable or not, with negative literals and with unit, zero and general costs.

    They may have disjunctions, quantifiers, conditional effects and derived predicates, unless `adl` is false, as
    regression needs. `pddl.writer` turns a task's `problem` into PDDL.
    """
    kinds = [_walks(), _walks(), problems(adl=False).map(ground), *[problems().map(ground)] * (3 * adl)]
    return st.sampled_from(kinds).flatmap(lambda chosen: chosen)


def starts_at_goal(task: Task) -> bool:
    """Whether the empty plan solves a task, which then shows little as a counterexample."""
    domain = Progression(task)
    return domain.is_goal(domain.initial_state())


@st.composite
def _walks(draw: st.DrawFn) -> Task:
    """Actions made up along a walk, whose end is the goal. So there is mostly a plan, and often a long one.

    Each action changes an atom that has waited long, and mostly needs what the one before it gave. One that the
    walk does not take may be a short cut, or lead to a dead end.
    """
    initial = draw(st.sets(_ATOM, max_size=2))
    true, waiting, priced = set(initial), list(LETTERS), draw(st.booleans())
    actions: list[Action] = []
    latest: list[str] = []

    def held(atoms: Iterable[str]) -> list[str]:
        return [atom if atom in true else f"not {atom}" for atom in dict.fromkeys(atoms)]

    for kept, chained, needed, changed, taken, cost in draw(_STEPS):
        changed, needs = [waiting[0], *changed], held([*latest * chained, *needed])
        true ^= set(changed)
        if kept:  # so that shrinking can drop an action without disturbing the rest
            actions.append(action(f"act{len(actions) + 1}", needs, held(changed), cost if priced else 1))
        if taken:
            latest, waiting = changed[:1], sorted(waiting, key=changed.__contains__)
        else:
            true ^= set(changed)
    different = [atom for atom in reversed(waiting) if (atom in true) != (atom in initial)]
    goal = held([*different[: draw(_integers(1, 4))], *draw(_FEW_ATOMS)] or "p")
    return make_task(sorted(initial), goal, actions, "generated")


@st.composite
def problems(draw: st.DrawFn, *, adl: bool = True) -> LiftedProblem:
    """The lifted problems behind `tasks`."""
    return _without_idle_predicates(_Author(draw, adl).problem())


def _without_idle_predicates(problem: LiftedProblem) -> LiftedProblem:
    """Those that no action, rule or goal mentions would only clutter a counterexample."""
    domain = problem.domain
    parts = [problem.goal, *(rule.body for rule in domain.rules), *(each.precondition for each in domain.actions)]
    parts += [part for each in domain.actions for one in each.effects for part in (one.condition, *one.literals)]
    used = {one.atom[0] for one in literals_in(*parts)} | domain.derived
    predicates = {name: parameters for name, parameters in domain.predicates.items() if name in used}
    initial = tuple(atom for atom in problem.initial if atom[0] in used)
    return evolve(problem, domain=evolve(domain, predicates=predicates), initial=initial)


class _Author:
    """Draws the parts of one problem. The first option of each choice is the simplest."""

    def __init__(self, draw: st.DrawFn, adl: bool) -> None:
        self.draw, self.adl = draw, adl
        self.objects = {name: TYPES[self.pick(list(TYPES))] for name in "abc"[: self.number(1, 3)]}
        self.arities: dict[str, int] = {}
        for name in LETTERS[: self.number(3, 6)]:
            arity = self.pick((0, 1, 0, 2))
            self.arities[name] = arity if len(self.atoms()) + len(self.objects) ** arity <= MAX_ATOMS else 0
        self.basic = list(self.arities)
        self.has_metric = self.pick((False, True))
        self.given: list[Literal] = []

    def problem(self) -> LiftedProblem:
        initial = tuple(atom for atom in self.atoms() if self.pick((False, True, False)))
        self.given = [Literal(atom) for atom in initial]
        rules = self.rules() if self.adl else ()
        actions = self.actions()
        priced = any(isinstance(cost, tuple) for each in actions for cost in each.costs)
        prices = {name: self.pick((*COSTS, None)) for name in self.objects if priced}
        domain = Domain(
            "generated",
            {name: tuple(map(Parameter, ("?x", "?y")[:arity])) for name, arity in self.arities.items()},
            actions,
            rules,
            {PRICE: (Parameter("?x"),)} if priced else {},
            TYPES,
            self.objects,
        )
        values: dict[Atom, Number] = {(PRICE, name): exact(cost) for name, cost in prices.items() if cost is not None}
        metric = MINIMIZE_COST if self.has_metric else None
        return LiftedProblem("generated", domain, self.objects, initial, self.goal(initial), values, metric)

    def goal(self, initial: Sequence[Atom]) -> Condition:
        """Mostly what some action gives and the start lacks, or few tasks would need a plan."""
        wanted: list[Condition] = []
        lacking = [literal for literal in self.given if (literal.atom in initial) == literal.negated]
        for _ in range(min(len(lacking), self.pick((1, 2, 3, 4)))):
            wanted.append(lacking.pop(-self.number(1, len(lacking))))
        if not wanted or self.pick((False, False, self.adl, True)):
            wanted.append(self.condition((), 2))
        return And(tuple(wanted))

    def actions(self) -> tuple[Action, ...]:
        """Any one may be left out after it is drawn, so that shrinking can drop it without disturbing the rest."""
        drawn = [self.action() for _ in range(self.pick((1, 3, 4, 5, 6, 7, 2)))]
        kept = [each for each in drawn if self.number(0, 15)] or drawn[:1]
        return tuple(evolve(each, name=f"act{number}") for number, each in enumerate(kept, 1))

    def action(self) -> Action:
        parameters = self.parameters((), self.pick((0, 1, 2)))
        # Needing what an earlier action gives makes for longer plans.
        needs: list[Condition] = [self.pick(self.given[::-1])] if self.given and self.number(0, 2) else []
        needs += [self.condition(parameters, 2) for _ in range(self.pick((0, 0, 1, int(self.adl), 2)))]
        effects = [self.effect(parameters, (), TRUE)]
        for _ in range(self.pick((0, 1, 2)) if self.adl else 0):
            extra = self.parameters(parameters, self.number(0, 1))
            effects.append(self.effect(parameters, extra, self.condition(parameters + extra, 1)))
        costs: tuple[Number | Atom, ...] = (*map(exact, COSTS), *[(PRICE, parameter.name) for parameter in parameters])
        return Action(
            "act",
            parameters,
            And(tuple(needs)),
            tuple(effects),
            (self.pick(costs),) if self.has_metric else (),
        )

    def effect(self, scope: tuple[Parameter, ...], extra: tuple[Parameter, ...], condition: Condition) -> Effect:
        literals = tuple(self.literal(self.basic, scope + extra) for _ in range(self.number(1, 3)))
        for literal in literals:
            self.note(literal)
        return Effect(tuple(dict.fromkeys(literals)), condition, extra)

    def rules(self) -> tuple[Rule, ...]:
        rules: list[Rule] = []
        for name in "de"[: self.number(0, 2)]:
            self.arities[name] = self.number(0, 1)
            for _ in range(self.number(1, 2)):
                parameters = self.parameters((), self.arities[name])
                rule = Rule(name, parameters, self.condition(parameters, 2))
                if self_negating([*rules, rule]):
                    rule = evolve(rule, body=self.literal(self.basic, parameters))
                rules.append(rule)
            self.note(Literal((name, "?x")[: 1 + self.arities[name]]))
        return stratify(rules)

    def condition(self, scope: tuple[Parameter, ...], depth: int) -> Condition:
        kind = self.pick((Literal, Or, Exists, Forall, And, Not, Imply, Literal)) if self.adl and depth else Literal
        if kind is Literal:
            return self.literal([*self.arities, *[EQUALS] * bool(scope)], scope)
        if kind is Exists or kind is Forall:
            extra = self.parameters(self.pick((scope, scope, ())), 1)  # The last may hide an outer variable.
            return (Exists if kind is Exists else Forall)(extra, self.condition(scope + extra, depth - 1))
        one, other = self.condition(scope, depth - 1), self.condition(scope, depth - 1)
        if kind is Imply:
            return Imply(one, other)
        return Or((one, other)) if kind is Or else And((one, other)) if kind is And else Not(And((one, other)))

    def literal(self, predicates: Sequence[str], scope: tuple[Parameter, ...]) -> Literal:
        predicate = self.pick(predicates)
        terms = [parameter.name for parameter in reversed(scope)] * 2 + list(self.objects)
        arguments = [self.pick(terms) for _ in range(self.arities.get(predicate, 2))]
        return Literal((predicate, *arguments), self.pick((False, True, False)))

    def note(self, literal: Literal) -> None:
        """Remember an instance of the literal as something that may come to hold."""
        atom = tuple(self.pick(list(self.objects)) if term[0] == "?" else term for term in literal.atom)
        if Literal(atom, literal.negated) not in self.given:
            self.given.append(Literal(atom, literal.negated))

    def parameters(self, scope: tuple[Parameter, ...], count: int) -> tuple[Parameter, ...]:
        names = [f"?v{len(scope) + place}" for place in range(1, count + 1)]
        return tuple(Parameter(name, (self.pick((ROOT_TYPE, "item", ROOT_TYPE)),)) for name in names)

    def atoms(self) -> list[Atom]:
        return [
            (name, *arguments)
            for name, arity in self.arities.items()
            for arguments in product(self.objects, repeat=arity)
        ]

    def number(self, low: int, high: int) -> int:
        return self.draw(_integers(low, high))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.number(0, len(options) - 1)]
