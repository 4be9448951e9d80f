"""A model with durative actions, seen as one without."""

from attrs import evolve

from ..pddl.expressions import DURATION
from ..pddl.lifted import Action, And, Condition, Domain, DurativeAction, Leaf, LiftedProblem, Literal
from ..pddl.rewriting import conjuncts, map_leaves, map_reads
from ..pddl.strata import names_in
from ..task.durations import Duration


def merged(domain: Domain) -> Domain:
    """Each durative action as one action with the conditions and effects of both its events.

    This serves guesses and wording. It proves nothing, since it leaves no room for steps to overlap.
    """
    return evolve(domain, actions=(*domain.actions, *map(_merged, domain.durative_actions)), durative_actions=())


def with_merged_actions(problem: LiftedProblem) -> LiftedProblem:
    return evolve(untimed(problem, merged(problem.domain)), metric=None) if problem.is_temporal else problem


def untimed(problem: LiftedProblem, domain: Domain) -> LiftedProblem:
    """The problem in this domain, with an action for each timed change, so that it may come at any time."""
    actions = (*domain.actions, *[change.event for change in problem.timed])
    return evolve(problem, domain=evolve(domain, actions=actions), timed=())


def _merged(action: DurativeAction) -> Action:
    given = action.start.literals
    later = [part for part in conjuncts(And((action.invariant, action.end.precondition))) if part not in given]
    precondition = _timeless(And((action.start.precondition, *later)))
    held = action.held()

    def as_written(leaf: Leaf) -> Condition:
        return held[leaf.atom[0]].condition if isinstance(leaf, Literal) and leaf.atom[0] in held else leaf

    effects = [
        evolve(one, condition=_timeless(map_leaves(one.condition, as_written)))
        for one in (*action.start.effects, *action.end.effects, *action.flows)
        if not any(literal.atom[0] in held for literal in one.literals)
    ]
    whole = Action(action.name, action.parameters, precondition, tuple(effects), line=action.line)
    return map_reads(whole, lambda term: Duration(action).chosen if term == DURATION else term)


def _timeless(condition: Condition) -> Condition:
    return And(tuple([part for part in conjuncts(condition) if DURATION[0] not in names_in(part)]))
