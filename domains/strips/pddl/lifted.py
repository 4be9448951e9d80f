"""The lifted model: a domain and a problem as their files state them, with every name checked.

A term is a string: a variable if it starts with `?`, else an object. `str` of a condition is its PDDL text.
A `line` is where the file has that part, or 0.
"""

from collections.abc import Iterator, Mapping
from itertools import product

from attrs import evolve, field, frozen

from .atoms import Atom, atom_text
from .expressions import TOTAL_COST, Expression, Number, expression_text, terms_in

ROOT_TYPE = "object"
EQUALS = "="

Lines = Mapping[tuple[str, str], int]
"""The line of each declaration, by its kind (type, predicate, function, object or section) and its name."""


@frozen
class Parameter:
    """A variable that ranges over the objects of any of `types`."""

    name: str
    types: tuple[str, ...] = (ROOT_TYPE,)
    line: int = field(default=0, eq=False, repr=False, kw_only=True)

    @property
    def type_text(self) -> str:
        return self.types[0] if len(self.types) == 1 else atom_text(("either", *self.types))

    def __str__(self) -> str:
        return f"{self.name} - {self.type_text}"


def form(*parts: object) -> str:
    """The parts, between parentheses."""
    return f"({' '.join(map(str, parts))})"


@frozen
class Literal:
    """An atom, whose arguments may be variables, or its negation. The predicate `=` is equality."""

    atom: Atom
    negated: bool = False
    line: int = field(default=0, eq=False, repr=False, kw_only=True)

    def __str__(self) -> str:
        return form("not", atom_text(self.atom)) if self.negated else atom_text(self.atom)

    @property
    def opposite(self) -> "Literal":
        return Literal(self.atom, not self.negated, line=self.line)


@frozen
class Comparison:
    """One of `COMPARISONS`, or its negation. Both are false where a side has no value."""

    operator: str
    left: Expression
    right: Expression
    negated: bool = False
    line: int = field(default=0, eq=False, repr=False, kw_only=True)

    def __str__(self) -> str:
        text = form(self.operator, expression_text(self.left), expression_text(self.right))
        return form("not", text) if self.negated else text

    @property
    def opposite(self) -> "Comparison":
        return evolve(self, negated=not self.negated)

    def terms(self) -> list[Atom]:
        """The function terms of both sides."""
        return [*terms_in(self.left), *terms_in(self.right)]


@frozen
class Junction:
    parts: tuple["Condition", ...] = ()

    def __str__(self) -> str:
        return form(type(self).__name__.lower(), *self.parts)


class And(Junction):
    """True if every part is."""


class Or(Junction):
    """True if some part is."""


@frozen
class Not:
    """The negation of a compound condition."""

    body: "Condition"

    def __str__(self) -> str:
        return form("not", self.body)


@frozen
class Imply:
    """True unless the premise holds and the conclusion does not."""

    premise: "Condition"
    conclusion: "Condition"

    def __str__(self) -> str:
        return form("imply", self.premise, self.conclusion)


@frozen
class Quantifier:
    parameters: tuple[Parameter, ...]
    body: "Condition"

    def __str__(self) -> str:
        return form(type(self).__name__.lower(), form(*self.parameters), self.body)


class Exists(Quantifier):
    """True if the body holds for some choice of objects."""


class Forall(Quantifier):
    """True if the body holds for every choice of objects."""


Leaf = Literal | Comparison
Condition = Leaf | And | Or | Not | Imply | Exists | Forall
TRUE = And()
FALSE = Or()


def leaves(condition: Condition, negated: bool = False) -> Iterator[tuple[Leaf, bool]]:
    """Each literal and comparison in `condition`, and whether what it states counts as negated there."""
    if isinstance(condition, Leaf):
        yield condition, negated != condition.negated
    elif isinstance(condition, Junction):
        for part in condition.parts:
            yield from leaves(part, negated)
    elif isinstance(condition, Imply):
        yield from leaves(condition.premise, not negated)
        yield from leaves(condition.conclusion, negated)
    else:
        yield from leaves(condition.body, negated != isinstance(condition, Not))


def scoped_leaves(condition: Condition, outer: tuple[Parameter, ...] = ()) -> Iterator[tuple[Leaf, list[Parameter]]]:
    """Each literal and comparison in `condition`, with the variables that are quantified there."""
    if isinstance(condition, Leaf):
        yield condition, list({one.name: one for one in outer}.values())
    elif isinstance(condition, Junction | Imply):
        for part in (condition.premise, condition.conclusion) if isinstance(condition, Imply) else condition.parts:
            yield from scoped_leaves(part, outer)
    else:
        yield from scoped_leaves(condition.body, outer if isinstance(condition, Not) else outer + condition.parameters)


def literals_in(*conditions: Condition) -> Iterator[Literal]:
    """Each literal of the conditions, with the sign that it has there."""
    for leaf, negated in leaves(And(conditions)):
        if isinstance(leaf, Literal):
            yield leaf if leaf.negated == negated else leaf.opposite


def comparisons_in(*conditions: Condition) -> Iterator[Comparison]:
    return (leaf for leaf, _ in leaves(And(conditions)) if isinstance(leaf, Comparison))


def atoms_in(condition: Condition) -> Iterator[Atom]:
    """Its atoms and its function terms."""
    for leaf, _ in leaves(condition):
        yield from [leaf.atom] if isinstance(leaf, Literal) else leaf.terms()


@frozen
class Assignment:
    """One of `ASSIGNMENTS`. The value is worked out in the state before the action."""

    operator: str
    target: Atom
    value: Expression
    line: int = field(default=0, eq=False, repr=False, kw_only=True)

    def __str__(self) -> str:
        return form(self.operator, atom_text(self.target), expression_text(self.value))


@frozen
class Draw:
    """A `probabilistic` or `oneof` effect: nature picks one alternative, independently of every other draw."""

    number: int
    """Tells it from the other draws of the action."""
    chances: tuple[Number, ...]
    """Of two or more alternatives. Each is above 0, and they add up to 1."""
    parameters: tuple[Parameter, ...] = ()
    """Those of the `forall` effects around it. There is a draw for each choice of them."""


@frozen
class Branch:
    """That a draw comes out as the alternative at `index`."""

    draw: Draw
    index: int


@frozen
class Effect:
    """For every choice of `parameters` for which `condition` holds, the literals become true, and the assignments act.

    Nested `forall`, `when` and draws flatten to this form. The parameters hide none of the action's.
    """

    literals: tuple[Literal, ...]
    condition: Condition = TRUE
    parameters: tuple[Parameter, ...] = ()
    assignments: tuple[Assignment, ...] = ()
    branches: tuple[Branch, ...] = ()
    """The effect fires only if all these come about. The outermost is first."""

    @property
    def is_plain(self) -> bool:
        """Whether it has neither a `forall` nor a `when`."""
        return not self.parameters and self.condition == TRUE


@frozen
class Action:
    """An action schema.

    Where `total-cost` is a plain sum of action costs, `costs` has what the action adds to it: numbers and static
    function terms. Otherwise it is a function like any other, and the effects change it.
    """

    name: str
    parameters: tuple[Parameter, ...]
    precondition: Condition
    effects: tuple[Effect, ...]
    costs: tuple[Number | Atom, ...] = ()
    line: int = field(default=0, eq=False, repr=False, kw_only=True)

    @property
    def literals(self) -> list[Literal]:
        """All that it may add and delete."""
        return [literal for effect in self.effects for literal in effect.literals]

    @property
    def assignments(self) -> list[Assignment]:
        return [one for effect in self.effects for one in effect.assignments]


HELD = "<held>"
"""Begins the name of a predicate by which the start of a durative action tells its end that a condition held."""


def is_held(predicate: str) -> bool:
    return predicate.startswith(HELD)


@frozen
class DurativeAction:
    """An action that takes time. Its conditions and effects may read `DURATION`."""

    name: str
    parameters: tuple[Parameter, ...]
    duration: tuple[Comparison, ...]
    """Each compares `DURATION`, by `=`, `<=` or `>=`, with a value in the state before the start."""
    start: Action
    invariant: Condition
    """What must hold `over all`: between the start and the end."""
    end: Action
    flows: tuple[Effect, ...] = ()
    """Its continuous effects. They have no literals and no condition, and each assignment is an `increase` or a
    `decrease` by so much for each unit of time. That rate reads only `DURATION` and functions that never change."""
    line: int = field(default=0, eq=False, repr=False, kw_only=True)

    def held(self) -> dict[str, Effect]:
        """Each of its `HELD` predicates, with the effect of the start that adds it. The end deletes it."""
        return {one.atom[0]: effect for effect in self.start.effects for one in effect.literals if is_held(one.atom[0])}


@frozen
class Rule:
    """A rule of a derived predicate: it holds of the parameters where the body does.

    The body mentions derived predicates of the same or lower strata, and negates only those of lower ones.
    """

    predicate: str
    parameters: tuple[Parameter, ...]
    body: Condition
    stratum: int = 0
    line: int = field(default=0, eq=False, repr=False, kw_only=True)

    @property
    def head(self) -> Literal:
        return Literal((self.predicate, *[parameter.name for parameter in self.parameters]))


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
