"""The best plan so far, and what is proved: the one place that decides what a result may claim."""

from collections.abc import Sequence
from math import inf

from plansearch.engine import costs
from plansearch.engine.loops.loop import Statistics
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.rules import Path, Preserve, Rules
from plansearch.result import Plan
from plansearch.runs.audit import last_overestimate, require_comparable
from plansearch.scene import describe
from plansearch.wording import number

Estimates = Sequence[tuple[Heuristic, Sequence[float]]]
"""What some heuristics gave for each state of a path."""


class Incumbent:
    """A strategy `offer`s paths and `raise_bound`s. Optimal means that the two have met, and unsolvable that the
    bound is infinite.
    """

    __slots__ = ("_is_best", "_is_refuted", "_proved", "_rules", "_statistics", "cost_bound", "notes", "plan")

    def __init__(self, rules: Rules, statistics: Statistics, max_cost: float | None) -> None:
        self.plan: Plan | None = None
        self.cost_bound = costs.MAX_COST  # what a plan must undercut to be of interest
        if max_cost is not None and max_cost < costs.MAX_COST:
            self.cost_bound = costs.just_above(float(max_cost))
        self.notes: list[str] = []
        self._rules, self._statistics = rules, statistics
        self._proved = -inf
        self._is_best = False  # whether the plan is proved best by a measure other than its cost
        self._is_refuted = False  # whether a plan has disproved a heuristic on which the bounds rest

    def offer(self, path: Path, preserve: Preserve, estimates: Estimates = (), *, optimal: bool = False) -> bool:
        """Audit a path, and keep its plan if that is the best so far. Returns whether it is."""
        for heuristic, values in estimates:
            self._audit(heuristic, path, values)
        return self.offer_plan(self._rules.finish(path, preserve), optimal=optimal)

    def offer_plan(self, plan: Plan, *, optimal: bool = False) -> bool:
        """The same for a plan that a strategy has finished itself."""
        require_comparable(plan)
        cost = float(plan.cost)
        # A schedule can cost more than its path, and so more than `max_cost`.
        is_best = cost < self.cost_bound or (self.plan is None and self.cost_bound == costs.MAX_COST)
        if is_best:
            self._rules.verify(plan)
            self.plan, self.cost_bound = plan, cost
        if optimal:
            self.raise_bound(cost)
        return is_best

    def raise_bound(self, cost: float) -> None:
        """Take it as proved that no plan costs less."""
        self._proved = max(self._proved, cost)

    def accept_any_cost(self) -> None:
        """Let the next plan replace this one whatever it costs: it is better by the problem's own measure."""
        self.cost_bound = costs.MAX_COST

    def prove_best(self) -> None:
        """Take it as proved that no plan is better by that measure. This says nothing about costs."""
        self._is_best = True

    def audit_bound(self, heuristic: Heuristic) -> None:
        """A plan below the lower bound disproves the heuristic that gave the bound."""
        bound = self._statistics.lower_bound
        if self.plan is None or self._is_refuted or self._rules.why_not_optimal:
            return
        if costs.exceeds(bound, self.cost_bound):
            self._is_refuted = True
            self.notes.append(
                f"{heuristic.name} is not admissible: by its estimates no plan costs less than "
                f"{number(bound)}, but this one does."
            )

    @property
    def is_final(self) -> bool:
        """Whether the space holds no plan that is still of interest."""
        return not costs.cheaper(self._proved, self.cost_bound)

    @property
    def is_optimal(self) -> bool:
        is_cheapest = self.is_final and not (self._is_refuted or self._rules.why_not_optimal)
        return self.plan is not None and (is_cheapest or self._is_best)

    @property
    def is_exhausted(self) -> bool:
        """Whether the space is known to have no plan."""
        return self.plan is None and self._proved == inf

    @property
    def is_unsolvable(self) -> bool:
        return self.is_exhausted and not self._rules.why_not_unsolvable

    @property
    def lower_bound(self) -> float | None:
        """No plan costs less; None if there is no plan."""
        if self.is_unsolvable:
            return None
        if self.is_optimal and not self._is_best:
            return costs.tidy(self.cost_bound)
        if self._is_refuted or self._rules.why_not_optimal or self._rules.why_not_unsolvable:
            return 0
        bound = max(self._statistics.lower_bound, self._proved)
        return costs.tidy(min(bound, costs.MAX_COST if self.plan is None else self.cost_bound))

    @property
    def caveat(self) -> str:
        """Why what the search has proved of the space is not claimed of the problem, if that is so."""
        if self.plan is not None:
            return "" if self._is_best else self._rules.why_not_optimal
        return self._rules.why_not_unsolvable if self._proved == inf else ""

    def _audit(self, heuristic: Heuristic, path: Path, estimates: Sequence[float]) -> None:
        if found := last_overestimate(path.states, estimates, path.labels()[1]):
            self._is_refuted |= heuristic.admissible
            state = describe(self._rules.domain, path.space.decode(found.state))
            self.notes.append(
                f"{heuristic.name} is not admissible: it gives {number(found.estimate)} for the state {state}, "
                f"from which this plan costs {number(found.remaining)}."
            )
