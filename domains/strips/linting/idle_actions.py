"""Actions that can never apply."""

from collections.abc import Iterator

from plansearch.plugins import Finding

from ..explaining.formulas import listing, operators_by_action
from ..explaining.near_misses import NearMisses
from ..explaining.reach import Reach, TimedReach
from ..grounding.temporal.compiling import surely_broken
from ..pddl.lifted import EQUALS, Action, Domain, DurativeAction, LiftedProblem
from ..pddl.rewriting import conjuncts, needs_of
from ..task.ground import Task
from ..task.origin import Part

CHECK = "never-applies"


def contradictory_actions(domain: Domain) -> Iterator[Finding]:
    """Those that apply in no problem at all."""
    for action in domain.actions_by_name().values():
        if reason := _contradiction(action):
            yield Finding(domain.file, action.line, CHECK, f"{action.name} can never apply: {reason}")


def unreachable_actions(task: Task, problem: LiftedProblem) -> Iterator[Finding]:
    """Those of which this problem has instances, all of them out of reach or with mutex preconditions.

    With durative actions or draws, the task is the relaxed one. A durative action applies if it can end.
    """
    assert task.problem is not None
    domain, written = problem.domain, problem.domain.actions_by_name()
    reach = TimedReach(task, problem) if domain.durative_actions or domain.is_uncertain else Reach(task, problem)
    reach.heed_mutexes()
    misses, instances = NearMisses(reach, None), operators_by_action(reach.task, task.problem.domain)
    for action in reach.problem.domain.actions:
        last_step = action.name if action.name in instances else Part.END.value + action.name
        if _contradiction(written[action.name]) or any(map(reach.may_apply, instances[last_step])):
            continue
        # A problem without objects of some type just leaves that part of the domain out.
        if all(problem.objects_of(parameter.types) for parameter in action.parameters):
            reasons = [
                f": {miss.instance}, for one, {f'lacks {listing(miss.lacks)}' if miss.lacks else miss.fault}"
                for miss in misses.of_action(action)[:1]
            ]
            message = f"{action.name} can never apply in this problem{''.join(reasons)}"
            yield Finding(domain.file, action.line, CHECK, message)


def _contradiction(action: Action | DurativeAction) -> str:
    if isinstance(action, DurativeAction):
        for literal in surely_broken(action.start):
            if literal in conjuncts(action.invariant):
                return f"it needs {literal} over all, but its own start makes that false"
        return _contradiction(action.start) or _contradiction(action.end)
    needs = needs_of(action.precondition)
    for need in needs:
        if need.negated and need.opposite in needs:
            return f"it needs both {need.opposite} and {need}"
        if need.negated and need.atom[0] == EQUALS and need.atom[1] == need.atom[2]:
            return f"it needs {need}"
    return ""
