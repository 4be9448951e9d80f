"""Which atoms and function terms an event reads and changes, and so which events must keep their order.

The validator works this out by itself, so that one mistake cannot fool both.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import cache

from attrs import evolve

from ...pddl.atoms import Atom
from ...pddl.expressions import terms_in
from ...pddl.lifted import (
    EQUALS,
    Action,
    And,
    Comparison,
    Condition,
    DurativeAction,
    Effect,
    LiftedProblem,
    Literal,
    scoped_leaves,
)
from ...pddl.rewriting import Binding, bindings, bound, instance, needs_of, substitute
from ...task.temporal import moment_of
from .regression import changed_names


class Access(Enum):
    """How an event uses a variable. Two events interfere unless they use it alike, and not exclusively."""

    READ = auto()
    ADD = auto()
    DELETE = auto()
    INCREASE = auto()
    EXCLUSIVE = auto()
    WATCH = auto()  # by an invariant, at both its ends
    ORDER = auto()  # by changes that keep their order, though they may coincide


Variable = tuple[Atom, bool]
"""An atom or a function term, and whether it is the latter: a predicate and a function may share a name."""
Use = tuple[Variable, Access]
Footprint = dict[Variable, Access]
Truth = Callable[[Atom], bool | None]
"""Whether an atom holds, or None if that is not known."""


class Pattern:
    """The footprint of an event of a schema, for any arguments. Each part counts unless a literal of it is false."""

    def __init__(self, parts: Sequence[tuple[Sequence[Literal], Sequence[Use]]]) -> None:
        self._parts = [(literals, list(dict.fromkeys(uses))) for literals, uses in parts if uses]

    def of(self, binding: Binding, truth: Truth) -> Footprint:
        footprint: Footprint = {}
        for literals, uses in self._parts:
            if not any(_is_false(literal, binding, truth) for literal in literals):
                for (atom, is_term), access in uses:
                    variable = substitute(atom, binding), is_term
                    footprint[variable] = access if footprint.get(variable, access) is access else Access.EXCLUSIVE
        return footprint


class Footprints:
    """Those of the events of one problem. They leave out the predicates and functions that are not `changing`."""

    def __init__(self, problem: LiftedProblem) -> None:
        self._rules, self._objects_of = problem.domain.rules, cache(problem.objects_of)
        self.changing = changed_names(problem.events()) | {one.target[0] for one in problem.domain.flows()}
        self.changing.update(atom[0] for _, footprint in moment_of(problem).recent for atom, _ in footprint)

    def pattern(self, action: Action | DurativeAction, *, is_end: bool = False) -> Pattern:
        """All that the event's conditions mention, and what its effects use. What flows changes at both ends."""
        if isinstance(action, DurativeAction):
            event = action.end if is_end else action.start
            needs = And((event.precondition, *(() if is_end else action.duration)))
            action = evolve(event, precondition=needs, effects=(*event.effects, *action.flows))
        read, parts = self.mentioned(action.precondition, {}), []
        for effect in action.effects:
            for inner in bindings(effect.parameters, self._objects_of, {}):
                read += self.mentioned(effect.condition, inner)
                uses = [use for use in _uses(effect, inner) if use[0][0][0] in self.changing]
                parts.append(([instance(one, inner) for one in needs_of(effect.condition)], uses))
        return Pattern([([], [(variable, Access.READ) for variable in read]), *parts])

    def mentioned(self, condition: Condition, binding: Binding) -> list[Variable]:
        """The atoms and terms in a condition, and in the rules of its derived atoms."""
        found: dict[Variable, None] = {}
        waiting = [(condition, binding)]
        while waiting:
            condition, outer = waiting.pop()
            for leaf, parameters in scoped_leaves(condition):
                for inner in bindings(parameters, self._objects_of, outer):
                    if isinstance(leaf, Comparison):
                        found |= {(substitute(term, inner), True): None for term in leaf.terms()}
                    elif ((atom := substitute(leaf.atom, inner)), False) not in found:
                        found[atom, False] = None
                        rules = [rule for rule in self._rules if rule.predicate == atom[0]]
                        waiting += [(rule.body, bound(rule.parameters, atom[1:])) for rule in rules]
        return [variable for variable in found if variable[0][0] in self.changing]


def _is_false(condition: Literal, binding: Binding, truth: Truth) -> bool:
    atom = substitute(condition.atom, binding)
    return (atom[1] == atom[2] if atom[0] == EQUALS else truth(atom)) == condition.negated


def _uses(effect: Effect, binding: Binding) -> Iterator[Use]:
    for literal in effect.literals:
        yield (substitute(literal.atom, binding), False), Access.DELETE if literal.negated else Access.ADD
    for one in effect.assignments:
        is_additive = one.operator in ("increase", "decrease")
        yield (substitute(one.target, binding), True), Access.INCREASE if is_additive else Access.EXCLUSIVE
        yield from [((substitute(term, binding), True), Access.READ) for term in terms_in(one.value)]
