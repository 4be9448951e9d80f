"""The lifted model: a domain and a problem as their files state them, with every name checked.

A term is a string: a variable if it starts with `?`, else an object. `str` of a condition is its PDDL text.
"""

from collections.abc import Mapping

from attrs import field, frozen

from .atoms import Atom, atom_text

ROOT_TYPE = "object"
EQUALS = "="


@frozen
class Parameter:
    """A variable that ranges over the objects of any of `types`."""

    name: str
    types: tuple[str, ...] = (ROOT_TYPE,)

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

    def __str__(self) -> str:
        return form("not", atom_text(self.atom)) if self.negated else atom_text(self.atom)


@frozen
class And:
    """True if every part is."""

    parts: tuple["Condition", ...] = ()

    def __str__(self) -> str:
        return form("and", *self.parts)


@frozen
class Or:
    """True if some part is."""

    parts: tuple["Condition", ...] = ()

    def __str__(self) -> str:
        return form("or", *self.parts)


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
class Exists:
    """True if the body holds for some choice of objects."""

    parameters: tuple[Parameter, ...]
    body: "Condition"

    def __str__(self) -> str:
        return form("exists", form(*self.parameters), self.body)


@frozen
class Forall:
    """True if the body holds for every choice of objects."""

    parameters: tuple[Parameter, ...]
    body: "Condition"

    def __str__(self) -> str:
        return form("forall", form(*self.parameters), self.body)


Condition = Literal | And | Or | Not | Imply | Exists | Forall
TRUE = And()
FALSE = Or()


@frozen
class Effect:
    """For every choice of `parameters` for which `condition` holds, the literals become true.

    Nested `forall` and `when` flatten to this form. The parameters hide none of the action's.
    """

    literals: tuple[Literal, ...]
    condition: Condition = TRUE
    parameters: tuple[Parameter, ...] = ()


@frozen
class Action:
    """An action schema. Under a metric it costs the sum of `costs`: numbers and static function terms."""

    name: str
    parameters: tuple[Parameter, ...]
    precondition: Condition
    effects: tuple[Effect, ...]
    costs: tuple[float | Atom, ...] = ()


@frozen
class Rule:
    """A rule of a derived predicate: it holds of the parameters where the body does.

    The body mentions derived predicates of the same or lower strata, and negates only those of lower ones.
    """

    predicate: str
    parameters: tuple[Parameter, ...]
    body: Condition
    stratum: int = 0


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

    def lowest(self, types: frozenset[str]) -> list[str]:
        """Those of `types` that lie above none of the others."""
        return sorted(name for name in types if not any(self.types[name] < self.types[other] for other in types))


@frozen
class Problem:
    """The contents of a problem file, with its domain."""

    name: str
    domain: Domain
    objects: Mapping[str, frozenset[str]]
    """Each object, the domain's constants too, with every type that it belongs to."""
    initial: tuple[Atom, ...]
    """The atoms that hold at the start, each once."""
    goal: Condition
    values: Mapping[Atom, float] = field(factory=dict)
    """The values of the static functions."""
    has_metric: bool = False

    def objects_of(self, types: tuple[str, ...]) -> list[str]:
        """The objects that belong to any of `types`, in the order of their declaration."""
        return [name for name, own in self.objects.items() if not own.isdisjoint(types)]
