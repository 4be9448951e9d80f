"""Tasks written in Python, without PDDL.

A literal is a string such as `"on a b"`, `"(on a b)"` or `"not on a b"`, or a tuple such as `("on", "a",
"b")`. As in PDDL, letter case does not matter, and names come back in lower case.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Real

from attrs import evolve

from plansearch.errors import InputError
from plansearch.wording import brief, did_you_mean

from .grounding.grounder import ground
from .pddl.atoms import Atom, atom_text
from .pddl.declarations import MAX_VARIABLES, NAME
from .pddl.expressions import exact
from .pddl.formulas import MAX_COST
from .pddl.lifted import MINIMIZE_COST, ROOT_TYPE, Action, And, Domain, Effect, LiftedProblem, Literal, Parameter
from .pddl.rewriting import needs_of
from .pddl.syntax import CONNECTIVES
from .task.ground import Task

WrittenLiterals = str | Iterable[str | Atom]
"""A list of literals, or one literal as a string."""


def action(name: str, needs: WrittenLiterals = (), effects: WrittenLiterals = (), cost: float = 1) -> Action:
    """An action for `make_task`. A name with variables, such as `"move ?from ?to"`, makes it a schema."""
    words = _words(name)
    variables = [word for word in words[1:] if word[0] == "?"]
    if variables and len(set(variables)) != len(words) - 1:
        raise InputError(f"the arguments of {name!r} must be all objects, or all different variables")
    if not isinstance(cost, Real) or not 0 <= cost <= MAX_COST:
        raise InputError(f"the cost of {name!r} must be a number between 0 and {MAX_COST:,}, not {brief(cost)}")
    return Action(
        words[0] if variables else " ".join(words),
        tuple(map(Parameter, variables)),
        And(_literals(needs, variables)),
        (Effect(_literals(effects, variables)),),
        (exact(float(cost)),),
    )


def make_task(initial: WrittenLiterals, goal: WrittenLiterals, actions: Iterable[Action], name: str = "task") -> Task:
    """The ground task with these actions. Whatever `initial` does not list is false at the start.

    >>> make_task(["at home"], ["at work"], [action("go ?a ?b", ["at ?a"], ["at ?b", "not at ?a"])])
    <Task task: 2 atoms, 4 operators>
    """
    actions = tuple(actions)
    facts, wanted = read_literals(initial), read_literals(goal)
    true = dict.fromkeys(fact.atom for fact in facts if not fact.negated)
    for fact in facts:
        if fact.negated and fact.atom in true:
            raise InputError(f"the initial state has both {atom_text(fact.atom)} and its negation")
    atoms = [literal.atom for literal in (*facts, *wanted, *_literals_of(actions))]
    _require_distinct_names(actions)
    objects = {term: frozenset([ROOT_TYPE]) for atom in atoms for term in atom[1:] if term[0] != "?"}
    has_metric = any(one.costs != (1,) for one in actions)
    if not has_metric:  # so that its PDDL has no costs to read past
        actions = tuple(evolve(one, costs=()) for one in actions)
    domain = Domain(name, _signatures(atoms), actions, constants=objects)
    return ground(
        LiftedProblem(name, domain, objects, tuple(true), And(wanted), metric=MINIMIZE_COST if has_metric else None)
    )


def read_literals(items: WrittenLiterals) -> tuple[Literal, ...]:
    """Ground literals, as users write them."""
    if not isinstance(items, Iterable):
        raise InputError(f"expected literals, such as ['on a b'], but found {brief(items)}")
    return _literals(items, [])


def _require_distinct_names(actions: Sequence[Action]) -> None:
    """A step of a plan must tell which action it is."""
    for repeated, count in Counter(one.name for one in actions).items():
        if count > 1:
            raise InputError(f"there are {count} actions named {repeated}")
    schemas = {(one.name, len(one.parameters)) for one in actions if one.parameters}
    for one in actions:
        first, *arguments = one.name.split()
        if (first, len(arguments)) in schemas:
            raise InputError(f"the action {one.name} has the name of an instance of the schema {first}; rename one")


def _words(item: object) -> Atom:
    parts = item if isinstance(item, tuple) else (item,)
    if all(isinstance(part, str) for part in parts):
        words = tuple(" ".join(parts).lower().replace("(", " ").replace(")", " ").split())
        names = [word.removeprefix("?") for word in words[1:]]
        if 0 < len(words) <= MAX_VARIABLES and all(map(NAME.fullmatch, [words[0], *names])):
            return words
    raise InputError(f"expected a name and its arguments, such as 'on a b', but found {brief(item)}")


def _literals(items: WrittenLiterals, variables: list[str]) -> tuple[Literal, ...]:
    if isinstance(items, tuple) and len(items) > 1:
        raise InputError(f"{brief(items)} could be one literal or several: put the literals in a list")
    listed = [items] if isinstance(items, str) else list(items)
    if isinstance(items, set | frozenset):
        listed.sort(key=str)
    return tuple(_literal(item, variables) for item in listed)


def _literal(item: str | Atom, variables: list[str]) -> Literal:
    words = _words(item)
    negated = words[0] == "not"
    atom = words[1:] if negated else words
    if not atom or atom[0] in CONNECTIVES or atom[0][0] == "?":
        raise InputError(f"expected a literal, such as 'on a b' or 'not on a b', but found {brief(item)}")
    for term in atom[1:]:
        if term[0] == "?" and term not in variables:
            raise InputError(f"unknown variable {term} in {brief(item)}{did_you_mean(term, variables)}")
    return Literal(atom, negated)


def _literals_of(actions: Iterable[Action]) -> list[Literal]:
    literals = []
    for one in actions:
        if not isinstance(one, Action) or not isinstance(one.precondition, And):
            raise InputError(f"expected the result of action(...), but found {brief(one)}")
        literals += [*needs_of(one.precondition), *one.literals]
    return literals


def _signatures(atoms: Iterable[Atom]) -> dict[str, tuple[Parameter, ...]]:
    first_uses: dict[str, Atom] = {}
    for atom in atoms:
        first = first_uses.setdefault(atom[0], atom)
        if len(first) != len(atom):
            raise InputError(f"{atom_text(first)} and {atom_text(atom)} differ in their number of arguments")
    return {name: tuple(Parameter(f"?x{place}") for place in range(1, len(atom))) for name, atom in first_uses.items()}
