"""Effects, and the schemas of a domain: actions, durative actions and rules."""

from attrs import field, frozen

from ..atoms import Atom, atom_text
from ..expressions import Expression, Number, expression_text
from .conditions import TRUE, Comparison, Condition, Literal, Parameter, form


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
