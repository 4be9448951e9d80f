"""Conditions, their variables, and ways to walk through them."""

from collections.abc import Iterator

from attrs import evolve, field, frozen

from ..atoms import Atom, atom_text
from ..expressions import Expression, expression_text, terms_in

ROOT_TYPE = "object"
EQUALS = "="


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
