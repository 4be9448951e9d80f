"""The tests that a found plan passes before it is reported."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from plansearch.engine import costs
from plansearch.errors import DomainError, InvalidPlan
from plansearch.problems.packed import PackedDomain
from plansearch.result import Plan


class Overestimate(NamedTuple):
    """A state whose estimate is above what the plan still costs from there."""

    state: int
    estimate: float
    remaining: float


def last_overestimate(
    path: Sequence[int], estimates: Sequence[float], step_costs: Sequence[float]
) -> Overestimate | None:
    """The one nearest the goal. It disproves admissibility, and takes no further evaluation to find."""
    remaining = 0.0
    for state, estimate, cost in zip(path[::-1], estimates[::-1], [0, *step_costs[::-1]], strict=True):
        remaining += float(cost)
        if estimate > remaining and costs.exceeds(estimate, remaining):
            return Overestimate(state, estimate, remaining)
    return None


def require_comparable(plan: Plan) -> None:
    """Refuse a cost so large that the search may have taken different totals for equal."""
    if plan.cost >= costs.MAX_COST:
        raise DomainError("a plan costs 2**53 or more, which cannot be compared exactly; scale the costs down")


def require_valid(domain: PackedDomain[Any, Any], plan: Plan) -> None:
    """If the domain's validator disagrees with the search, the fault is ours."""
    try:
        cost = domain.validate([str(action) for action in plan.actions])
    except InvalidPlan as error:
        raise RuntimeError(f"the search found an illegal plan: {error}") from error
    if costs.cheaper(cost, plan.cost) or costs.cheaper(plan.cost, cost):
        raise RuntimeError(f"the search makes its plan cost {plan.cost}, the validator {cost}")
