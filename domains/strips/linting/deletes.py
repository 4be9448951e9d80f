"""The forgotten delete: a fact that one action copies, where the others move it.

A *group* is a set of predicates of which at most one fact holds for each choice of some arguments: a parcel lies in
one room or is held. It stays so if each action that adds such a fact also needs and deletes one (Helmert 2009). A
delete is taken to be forgotten where it is all that some group lacks, and the deleted fact could come back.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from attrs import evolve, frozen

from plansearch.engine.limits import budget
from plansearch.plugins import Finding

from ..explaining.durations import merged
from ..explaining.formulas import listing, on_line, without_effects
from ..pddl.atoms import Atom
from ..pddl.lifted import Action, Domain, DurativeAction, LiftedProblem, Literal
from ..pddl.rewriting import needs_of
from ..pddl.strata import closure

MAX_PREDICATES = 5  # in a group

Group = dict[str, tuple[int, ...]]
"""For each predicate, the positions of the arguments that are chosen. At most one other is left."""


@frozen(eq=False)
class Flow:
    """What an action newly adds, what it needs and deletes, and what it needs and leaves."""

    action: Action
    adds: list[Literal]
    takes: list[Literal]
    keeps: list[Literal]

    @staticmethod
    def of(action: Action) -> "Flow":
        effects = action.literals
        needs = [need for need in needs_of(action.precondition) if not need.negated]
        untouched = [need for need in needs if need not in effects]
        return Flow(
            action,
            [effect for effect in effects if not effect.negated and effect not in needs],
            [need for need in untouched if need.opposite in effects],
            [need for need in untouched if need.opposite not in effects],
        )


def forgotten_deletes(domain: Domain, problem: LiftedProblem | None) -> Iterator[Finding]:
    domain = merged(evolve(domain, durative_actions=tuple(map(_lasting, domain.durative_actions))))
    basic = domain.changing_predicates() - domain.derived
    flows = [Flow.of(action) for action in domain.actions]
    adders: dict[str, list[Flow]] = defaultdict(list)
    for flow in flows:
        for predicate in dict.fromkeys(add.atom[0] for add in flow.adds):
            adders[predicate].append(flow)
    for flow in flows:
        for kept in flow.keeps:
            if kept.atom[0] in basic and (reason := next(_reasons(flow, kept, adders, problem), None)):
                message = f"{flow.action.name} {reason}; is the effect {kept.opposite} missing?"
                yield Finding(domain.file, flow.action.line, "forgotten-delete", message)


def _lasting(action: DurativeAction) -> DurativeAction:
    """Without the effects of its start that its end undoes."""
    undone = {literal.opposite for literal in action.end.literals}
    return evolve(action, start=without_effects(action.start, undone.__contains__))


def _reasons(flow: Flow, kept: Literal, adders: dict[str, list[Flow]], problem: LiftedProblem | None) -> Iterator[str]:
    def groups(seed: Group, own: Flow) -> Iterator[Group]:
        return (one for one in _balanced(seed, adders, own) if problem is None or _fits(one, problem))

    predicate, mended = kept.atom[0], Flow(flow.action, flow.adds, [*flow.takes, kept], [])
    for added in flow.adds:
        for seed in _seeds(kept.atom, added.atom):
            for group in groups(seed, mended):
                if _unpaid(flow, group) is None or added.atom[0] not in _upstream(predicate, group, adders):
                    continue
                if any(groups({predicate: seed[predicate]}, flow)):  # the fact is in a sound group as it is
                    continue
                movers = [one.action for name in group for one in adders[name] if one is not flow]
                names = list(dict.fromkeys(action.name + on_line(action.line) for action in movers))
                siblings = f"though such facts are moved in {listing(names, 2)}" if names else "so both will hold"
                yield f"adds {added} but keeps {kept}, {siblings}"


def _seeds(kept: Atom, added: Atom) -> Iterator[Group]:
    """The groups of just these two atoms in which they compete."""
    shared = [term for term in dict.fromkeys(kept[1:]) if term in added[1:]]
    for size in range(max(len(kept) - 2, len(added) - 2, 0), len(shared) + 1):
        for chosen in combinations(shared, size):
            one, other = _positions(kept, chosen), _positions(added, chosen)
            if one is not None and other is not None and (kept[0] != added[0] or one == other):
                yield {kept[0]: one, added[0]: other}


def _balanced(group: Group, adders: dict[str, list[Flow]], mended: Flow) -> Iterator[Group]:
    """The group, or those that grow from it, such that each action pays for what it adds."""
    budget.tick()
    for flow in (mended if one.action is mended.action else one for name in group for one in adders[name]):
        choices = [_choice(add.atom, group) for add in flow.adds if add.atom[0] in group]
        if len(set(choices)) < len(choices):
            return
        if (unpaid := _unpaid(flow, group)) is not None:
            for taken in flow.takes if len(group) < MAX_PREDICATES else ():
                if taken.atom[0] not in group and (positions := _positions(taken.atom, unpaid)) is not None:
                    yield from _balanced({**group, taken.atom[0]: positions}, adders, mended)
            return
    yield group


def _unpaid(flow: Flow, group: Group) -> Atom | None:
    """A choice of arguments for which the action adds a fact of the group without deleting one."""
    paid = [_choice(taken.atom, group) for taken in flow.takes if taken.atom[0] in group]
    added = [_choice(add.atom, group) for add in flow.adds if add.atom[0] in group]
    return next((choice for choice in added if choice not in paid), None)


def _upstream(predicate: str, group: Group, adders: dict[str, list[Flow]]) -> set[str]:
    """The predicates of the group whose facts can be moved, in any number of steps, to this one."""

    def sources(name: str) -> Iterator[str]:
        for flow in adders[name]:
            added = [_choice(add.atom, group) for add in flow.adds if add.atom[0] == name]
            yield from [one.atom[0] for one in flow.takes if one.atom[0] in group and _choice(one.atom, group) in added]

    return closure([predicate], sources)


def _fits(group: Group, problem: LiftedProblem) -> bool:
    """Whether it holds at the start, and the goal does not want two of its facts at once, as of steps that are done."""
    given = [_choice(atom, group) for atom in problem.initial if atom[0] in group]
    goals = {one.atom for one in needs_of(problem.goal) if not one.negated}
    wanted = [_choice(atom, group) for atom in goals if atom[0] in group]
    return 0 < len(given) == len(set(given)) and len(wanted) == len(set(wanted))


def _choice(atom: Atom, group: Group) -> Atom:
    return tuple([atom[position] for position in group[atom[0]]])


def _positions(atom: Atom, chosen: Atom) -> tuple[int, ...] | None:
    """Where the atom has the chosen terms, if it has them all and at most one more."""
    if len(atom) - 1 > len(chosen) + 1 or not set(chosen) <= set(atom[1:]):
        return None
    return tuple([atom.index(term, 1) for term in chosen])
