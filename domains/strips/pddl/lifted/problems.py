"""A domain and a problem, and what can be told of each as a whole."""

from collections.abc import Iterator, Mapping
from itertools import product

from attrs import field, frozen

from ..atoms import Atom
from ..expressions import TOTAL_COST, Expression, Number, expression_text, terms_in
from .conditions import ROOT_TYPE, TRUE, Comparison, Condition, Parameter, comparisons_in, form
from .schemas import Action, Assignment, DurativeAction, Effect, Rule

Lines = Mapping[tuple[str, str], int]
"""The line of each declaration, by its kind (type, predicate, function, object or section) and its name."""


@frozen
class Domain:
    """The contents of a domain file."""

    name: str
    predicates: Mapping[str, tuple[Parameter, ...]]
    actions: tuple[Action, ...]
    rules: tuple[Rule, ...] = ()
    functions: Mapping[str, tuple[Parameter, ...]] = field(factory=dict)
    types: Mapping[str, frozenset[str]] = field(factory=lambda: {ROOT_TYPE: frozenset([ROOT_TYPE])})
    """Each type, with itself and all the types above it."""
    constants: Mapping[str, frozenset[str]] = field(factory=dict)
    """Each constant, with every type that it belongs to."""
    durative_actions: tuple[DurativeAction, ...] = field(default=(), kw_only=True)
    borrowed: tuple[str, ...] = field(default=(), eq=False, kw_only=True)
    """Those of the constants that the file names, but leaves to the problem to declare."""
    file: str = field(default="", eq=False, kw_only=True)
    lines: Lines = field(factory=dict, eq=False, repr=False, kw_only=True)

    @property
    def is_uncertain(self) -> bool:
        """Whether some effect depends on a draw."""
        return any(effect.branches for action in self.actions for effect in action.effects)

    @property
    def derived(self) -> set[str]:
        """The predicates that have rules."""
        return {rule.predicate for rule in self.rules}

    def changing_predicates(self) -> set[str]:
        """Those that an effect or a rule sets."""
        return self.derived.union(literal.atom[0] for action in self.events() for literal in action.literals)

    def changing_functions(self, *operators: str) -> set[str]:
        """Those that an assignment changes, with one of the `operators` if any are given."""
        return {one.target[0] for one in self.assignments() if not operators or one.operator in operators}

    def actions_by_name(self) -> dict[str, Action | DurativeAction]:
        """Those of both kinds."""
        both: list[Action | DurativeAction] = [*self.actions, *self.durative_actions]
        return {action.name: action for action in both}

    def events(self) -> list[Action]:
        """The actions, and the start and the end of each durative action."""
        return [*self.actions, *(event for action in self.durative_actions for event in (action.start, action.end))]

    def conditions(self) -> Iterator[Condition]:
        """Every precondition, condition of an effect, invariant, bound on a duration and body of a rule."""
        for durative in self.durative_actions:
            yield from (durative.invariant, *durative.duration)
        for action in self.events():
            yield action.precondition
            yield from (effect.condition for effect in action.effects)
        yield from (rule.body for rule in self.rules)

    def assignments(self) -> Iterator[Assignment]:
        """Those of all the actions, the continuous ones too."""
        yield from (one for action in self.events() for one in action.assignments)
        yield from self.flows()

    def flows(self) -> list[Assignment]:
        """The continuous effects of all the actions."""
        return [one for action in self.durative_actions for effect in action.flows for one in effect.assignments]

    def lowest(self, types: frozenset[str]) -> list[str]:
        """Those of `types` that lie above none of the others."""
        return sorted(name for name in types if not any(self.types[name] < self.types[other] for other in types))


@frozen
class Metric:
    """What a good plan makes small, or large."""

    expression: Expression
    maximize: bool = False

    def terms(self) -> list[Atom]:
        """The function terms in it, each once."""
        return list(dict.fromkeys(terms_in(self.expression)))

    def __str__(self) -> str:
        return form(":metric", "maximize" if self.maximize else "minimize", expression_text(self.expression))


MINIMIZE_COST = Metric(TOTAL_COST)


@frozen
class TimedChange:
    """The timed initial literals and timed values of one time: what happens then, whatever the plan does."""

    time: Number
    effect: Effect
    """It is ground and has no condition. Each assignment is an `assign` of a number. Nothing in it is set twice."""

    @property
    def event(self) -> Action:
        """The change as an action without parameters, which always applies."""
        return Action(f"<at>{self.time}", (), TRUE, (self.effect,))


@frozen
class LiftedProblem:
    """The contents of a problem file, with its domain."""

    name: str
    domain: Domain
    objects: Mapping[str, frozenset[str]]
    """Each object, the domain's constants too, with every type that it belongs to."""
    initial: tuple[Atom, ...]
    """The atoms that hold at the start, each once."""
    goal: Condition
    values: Mapping[Atom, Number] = field(factory=dict)
    """The values that functions have at the start. Any other is undefined."""
    metric: Metric | None = None
    timed: tuple[TimedChange, ...] = field(default=(), kw_only=True)
    """In the order of their times, which differ and are not negative."""
    notes: tuple[str, ...] = field(default=(), eq=False, kw_only=True)
    """Sentences on what the files say that may not be what their author meant."""
    file: str = field(default="", eq=False, kw_only=True)
    lines: Lines = field(factory=dict, eq=False, repr=False, kw_only=True)

    @property
    def has_metric(self) -> bool:
        return self.metric is not None

    @property
    def is_temporal(self) -> bool:
        """Whether the steps of a plan have times."""
        return bool(self.domain.durative_actions or self.timed)

    def events(self) -> list[Action]:
        """Those of the domain, and the timed changes."""
        return [*self.domain.events(), *(change.event for change in self.timed)]

    def assignments(self) -> Iterator[Assignment]:
        """All that changes a number: the assignments of the domain, and the timed values."""
        yield from self.domain.assignments()
        yield from (one for change in self.timed for one in change.effect.assignments)

    @property
    def is_numeric(self) -> bool:
        """Whether it uses numbers in any way other than as plain action costs."""
        return self.metric not in (None, MINIMIZE_COST) or any(self.assignments()) or any(self.comparisons())

    def comparisons(self) -> Iterator[Comparison]:
        """Those of the domain and of the goal."""
        return comparisons_in(*self.domain.conditions(), self.goal)

    def terms_read(self) -> set[Atom]:
        """The function terms whose values conditions, effects and costs depend on."""
        read = [one.value for one in self.domain.assignments()]
        read += [cost for action in self.domain.actions for cost in action.costs]
        return set().union(*map(terms_in, read), *map(Comparison.terms, self.comparisons()))

    def terms_of(self, function: str) -> Iterator[Atom]:
        """Its ground terms, with a value or without."""
        return product([function], *[self.objects_of(one.types) for one in self.domain.functions[function]])

    def objects_of(self, types: tuple[str, ...]) -> list[str]:
        """The objects that belong to any of `types`, in the order of their declaration."""
        return [name for name, own in self.objects.items() if not own.isdisjoint(types)]
