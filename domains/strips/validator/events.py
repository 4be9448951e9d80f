"""Events: what an action does at one instant. A durative action has two."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from attrs import evolve

from plansearch.errors import InputError, InvalidPlan

from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import ADDITIVE, ASSIGNMENTS, OPERATIONS, Number, exact, terms_in
from ..pddl.lifted import (
    EQUALS,
    TRUE,
    Action,
    And,
    Assignment,
    Comparison,
    Condition,
    Effect,
    Exists,
    Leaf,
    Literal,
    Not,
    atoms_in,
    scoped_leaves,
)
from ..pddl.rewriting import Binding, bindings, bound, conjuncts, substitute
from .world import Undefined, World

MAX_DIGITS = 100_000
MAX_BITS = MAX_DIGITS * 10 // 3


class Access(Enum):
    """How an event uses a variable. Two events interfere unless they use it alike, and not exclusively."""

    READ = auto()
    ADD = auto()
    DELETE = auto()
    INCREASE = auto()
    EXCLUSIVE = auto()


Variable = tuple[Atom, bool]
"""An atom or a function term, and whether it is the latter: a predicate and a function may share a name."""
Footprint = dict[Variable, Access]


class Change:
    """What some events do to a state."""

    __slots__ = ("adds", "assigned", "deletes", "values")

    def __init__(self) -> None:
        self.adds: dict[Atom, None] = {}
        self.deletes: list[Atom] = []
        self.values: dict[Atom, Number] = {}
        self.assigned: set[Atom] = set()
        """The terms whose new value is not the old one plus something."""

    def assign(self, assignment: Assignment, binding: Binding, world: World) -> None:
        target, operation = substitute(assignment.target, binding), ASSIGNMENTS[assignment.operator]
        is_additive = assignment.operator in ADDITIVE
        if target in self.values and (target in self.assigned or not is_additive):
            raise InvalidPlan(f"it changes {atom_text(target)} twice")
        try:
            value = world.value(assignment.value, binding)
            if operation:
                old = self.values[target] if target in self.values else world.value(target, {})
                value = OPERATIONS[operation](old, value)
        except Undefined as error:
            raise InvalidPlan(
                f"its effect on {atom_text(target)} reads {atom_text(*error.args)}, which has no value"
            ) from None
        except ZeroDivisionError:
            raise InvalidPlan(f"its effect on {atom_text(target)} divides by zero") from None
        if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
            raise InputError(f"the exact value of {atom_text(target)} grows past the limit of {MAX_DIGITS:,} digits")
        self.values[target] = exact(value)
        if not is_additive:
            self.assigned.add(target)


class Guard:
    """A condition on given objects. Its plain literals are instantiated once, since long plans repeat their steps."""

    __slots__ = ("_binding", "_compound", "_forbidden", "_needed")

    def __init__(self, condition: Condition, binding: Binding, world: World) -> None:
        self._binding = binding
        self._needed: set[Atom] = set()
        self._forbidden: list[Atom] = []
        self._compound: list[Condition] = []
        for part in conjuncts(condition):
            if not isinstance(part, Literal) or part.atom[0] == EQUALS or part.atom[0] in world.rules:
                self._compound.append(part)
            else:
                (self._forbidden.append if part.negated else self._needed.add)(substitute(part.atom, binding))

    def holds(self, world: World) -> bool:
        true = world.facts.true.keys()
        if not (true >= self._needed and true.isdisjoint(self._forbidden)):
            return False
        return not self._compound or all(world.holds(part, self._binding) for part in self._compound)


class Event:
    """An action on given objects. Its effects without quantifiers or numbers are instantiated once."""

    __slots__ = ("_effects", "_plain", "action", "applies", "binding", "cost")

    def __init__(self, action: Action, binding: Binding, world: World) -> None:
        self.action, self.binding = action, binding
        self.applies = Guard(action.precondition, binding, world).holds
        self._plain = [
            (
                None if effect.condition == TRUE else Guard(effect.condition, binding, world),
                dict.fromkeys([substitute(one.atom, binding) for one in effect.literals if not one.negated]),
                [substitute(one.atom, binding) for one in effect.literals if one.negated],
            )
            for effect in filter(_is_plain, action.effects)
        ]
        self._effects = [effect for effect in action.effects if not _is_plain(effect)]
        try:
            self.cost: Number = sum([world.value(part, binding) for part in action.costs])
        except Undefined as error:
            raise InvalidPlan(f"its cost {atom_text(*error.args)} has no value") from None

    def add_to(self, change: Change, world: World) -> Change:
        """Enter what it does in this state. Raises `InvalidPlan` if an assignment cannot be made."""
        for guard, adds, deletes in self._plain:
            if guard is None or guard.holds(world):
                change.adds |= adds
                change.deletes += deletes
        for effect in self._effects:
            condition = effect.condition
            if effect.parameters and not effect.assignments and all(literal.negated for literal in effect.literals):
                # Try only the objects with something to delete.
                condition = And((condition, Not(And(effect.literals))))
            for inner in world.choices(effect.parameters, condition, self.binding):
                change.adds |= {substitute(one.atom, inner): None for one in effect.literals if not one.negated}
                change.deletes += [substitute(one.atom, inner) for one in effect.literals if one.negated]
                for assignment in effect.assignments:
                    change.assign(assignment, inner, world)
        return change

    def footprint(self, world: World, bounds: Sequence[Comparison] = ()) -> Footprint:
        """All that its conditions and the `bounds` on a duration mention, and what the effects that fire here use."""
        needs = And((self.action.precondition, *[evolve(bound, left=0) for bound in bounds]))
        footprint = dict.fromkeys(mentioned(needs, self.binding, world), Access.READ)
        uses: list[tuple[Variable, Access]] = []
        for effect in self.action.effects:
            tested = mentioned(Exists(effect.parameters, effect.condition), self.binding, world)
            uses += [(variable, Access.READ) for variable in tested]
            for inner in world.choices(effect.parameters, effect.condition, self.binding):
                uses += _uses(effect, inner)
        for variable, access in uses:
            footprint[variable] = access if footprint.get(variable, access) is access else Access.EXCLUSIVE
        return footprint


def conflict(one: Footprint, other: Footprint) -> Variable | None:
    """A variable over which two events interfere, if there is one."""
    for variable, access in one.items():
        if variable in other and (other[variable] is not access or access is Access.EXCLUSIVE):
            return variable
    return None


def mentioned(condition: Condition, binding: Binding, world: World) -> list[Variable]:
    """The ground atoms and terms in a condition, and in the rules of its derived atoms."""
    found = [
        (substitute(atom, inner), isinstance(leaf, Comparison))
        for leaf, inner in instances(condition, binding, world)
        for atom in atoms_in(leaf)
        if atom[0] != EQUALS
    ]
    return list(dict.fromkeys(found))


def instances(condition: Condition, binding: Binding, world: World) -> Iterator[tuple[Leaf, Binding]]:
    """Each instance of each literal and comparison in a condition, and in the rules of its derived atoms."""
    unfolded: set[Atom] = set()
    waiting = [(condition, binding)]
    while waiting:
        condition, binding = waiting.pop()
        for leaf, quantified in scoped_leaves(condition):
            named = [one for one in quantified if any(one.name in atom for atom in atoms_in(leaf))]
            for inner in bindings(named, world.objects_of, binding):
                yield leaf, inner
                if isinstance(leaf, Literal) and (atom := substitute(leaf.atom, inner)) not in unfolded:
                    unfolded.add(atom)
                    waiting += [(rule.body, bound(rule.parameters, atom[1:])) for rule in world.rules.get(atom[0], ())]


def _uses(effect: Effect, binding: Binding) -> Iterator[tuple[Variable, Access]]:
    for literal in effect.literals:
        yield (substitute(literal.atom, binding), False), Access.DELETE if literal.negated else Access.ADD
    for one in effect.assignments:
        yield (substitute(one.target, binding), True), Access.INCREASE if one.operator in ADDITIVE else Access.EXCLUSIVE
        for term in terms_in(one.value):
            yield (substitute(term, binding), True), Access.READ


def _is_plain(effect: Effect) -> bool:
    return not effect.parameters and not effect.assignments
