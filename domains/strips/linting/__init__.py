"""`plansearch lint strips`: what is legal PDDL, but probably a slip. See docs/debug-a-model.md."""

from collections.abc import Iterator

from attrs import evolve

from plansearch.plugins import Finding

from ..explaining.durations import untimed
from ..grounding.grounder import ground
from ..grounding.temporal.relaxation import relaxed
from ..pddl.lifted import Domain, LiftedProblem
from .deletes import forgotten_deletes
from .idle_actions import contradictory_actions, unreachable_actions
from .unused import unopened_windows, unset_and_unread, unused_objects, unused_parameters
from .values import forgotten_values


def lint(domain: Domain, problem: LiftedProblem | None = None) -> list[Finding]:
    """The findings, the domain's first, by line. Without a problem, only those that hold for every problem."""
    return sorted(set(_findings(domain, problem)), key=lambda one: (one.file != domain.file, one.line, one.message))


def _findings(domain: Domain, problem: LiftedProblem | None) -> Iterator[Finding]:
    yield from forgotten_deletes(domain, problem)
    yield from contradictory_actions(domain)
    domain = _with_flows_at_end(domain)
    if problem is not None:
        yield from unopened_windows(problem)
        problem = untimed(problem, domain)
        domain = problem.domain
    yield from unset_and_unread(domain, problem)
    yield from unused_parameters(domain)
    if problem is None:
        return
    task = ground(relaxed(problem) if domain.durative_actions or domain.is_uncertain else problem)
    if not task.partial:
        yield from forgotten_values(problem, task)
        yield from unreachable_actions(task, problem)
        yield from unused_objects(task, problem)


def _with_flows_at_end(domain: Domain) -> Domain:
    """The domain with each continuous effect as a plain one, which reads and changes the same functions."""
    actions = [
        evolve(one, end=evolve(one.end, effects=one.end.effects + one.flows), flows=())
        for one in domain.durative_actions
    ]
    return evolve(domain, durative_actions=tuple(actions))
