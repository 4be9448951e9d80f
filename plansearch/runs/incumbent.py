"""The best plan so far, and what is proved: the one place that compares plans, and decides what a result may claim."""

from collections.abc import Sequence
from math import inf

from plansearch.engine import costs
from plansearch.engine.loops.loop import Statistics
from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.rules import Path, Rules
from plansearch.result import Plan
from plansearch.runs.audit import last_overestimate, require_comparable
from plansearch.scene import describe
from plansearch.wording import number

Estimates = Sequence[tuple[Heuristic, Sequence[float]]]
"""What some heuristics gave for each state of a path."""


class Incumbent:
    """Searches `offer` plans and prove bounds. Optimal means that the two have met.

    A search proves things of its space's costs, by `raise_bound`. Where the objective does not follow from those, only
    `bound_value` bounds it.
    """

    def __init__(self, rules: Rules, statistics: Statistics, max_cost: float | None) -> None:
        self.objective = rules.objective
        self.plan: Plan | None = None
        self.value: float | None = None
        self.offers = self.gains = 0  # how many plans have come, and how many of them were the best so far
        self.is_final = self.is_optimal = False  # the first: whether no plan of interest is left to find
        self.notes: list[str] = []
        self.cost_bound = costs.MAX_COST  # what a path must undercut to be of interest
        if max_cost is not None and max_cost < self.objective.least_cost:
            raise InputError(f"max cost must be a number of at least 0, not {max_cost!r}")
        if max_cost is not None and max_cost < costs.MAX_COST:
            self.cost_bound = costs.just_above(float(max_cost))
        self._rules, self._statistics = rules, statistics
        self._proved = self._least_loss = -inf
        self._least_cost = self.objective.least_cost  # as far as no search of costs has proved it
        self._is_refuted = False  # whether a plan has disproved a heuristic on which the bounds rest

    def offer(self, plan: Plan, *, cheapest: bool = False) -> bool:
        """Keep a plan if it is the best so far, and return whether it is. `cheapest` if no path costs less."""
        require_comparable(plan)
        cost, value, objective = float(plan.cost), self.objective.value(plan), self.objective
        is_best = cost < self.cost_bound
        if self.plan is not None and objective.value_at is None:
            is_best &= objective.loss(value) < objective.loss(self.value)
        if is_best:
            self._rules.verify(plan)
            self.plan, self.value = plan, value
            self.cost_bound = self.cost_bound if objective.value_at is None else cost
        self.offers, self.gains = self.offers + 1, self.gains + is_best
        self.raise_bound(cost if cheapest else -inf)
        return is_best

    def raise_bound(self, cost: float) -> None:
        """Take it as proved that no path costs less."""
        if cost > self._proved:
            self._proved = cost
        self._settle()

    def bound_value(self, value: float | None, *, is_cost: bool = False) -> None:
        """Take it as proved that no plan has a better value; for None, that no plan has a value at all.

        With `is_cost`, each plan reports its value as its cost too, as it does a makespan.
        """
        self._least_loss = max(self._least_loss, self.objective.loss(value))
        self._least_cost = max(self._least_cost, self._least_loss if is_cost else -inf)
        self._settle()

    def audit(self, path: Path, estimates: Estimates) -> None:
        """A heuristic that overestimates what the rest of a plan costs is not admissible."""
        for heuristic, values in estimates:
            verdict = f"{heuristic.name} is not admissible"
            found = last_overestimate(path.states, values, path.labels()[1])
            self._is_refuted |= found is not None and heuristic.admissible
            if found and not any(note.startswith(verdict) for note in self.notes):
                state = describe(self._rules.domain, path.space.decode(found.state))
                sign, verb = (-1, "earns") if self.objective.has_rewards else (1, "costs")
                self.notes.append(
                    f"{verdict}: it gives {number(0 + sign * found.estimate)} for the state "
                    f"{state}, from which this plan {verb} {number(0 + sign * found.remaining)}."
                )

    @property
    def is_exhausted(self) -> bool:
        """Whether the space is known to have no plan."""
        return self.plan is None and self._proved == inf

    @property
    def is_unsolvable(self) -> bool:
        return self.is_exhausted and not self._rules.claims.why_not_unsolvable

    @property
    def lower_bound(self) -> float | None:
        """No plan costs less. None if there is no plan, or if rewards are not known to end."""
        if self.objective.value_at is None or self._is_refuted:
            bound = self._least_cost
        elif self.is_optimal:
            return costs.tidy(self.cost_bound)
        else:
            bound = max(self._statistics.lower_bound, self._proved)
            bound = min(bound, costs.MAX_COST if self.plan is None else self.cost_bound)
        return None if self.is_unsolvable or bound == -inf else costs.tidy(bound)

    @property
    def bound(self) -> float | None:
        """No plan has a better value. None if there is no plan, or if nothing is known."""
        if self.is_optimal:
            return self.value
        if self.objective.value_at is not None:
            return None if (cost := self.lower_bound) is None else self.objective.value_at(cost)
        is_known = abs(self._least_loss) < inf and not self.is_unsolvable
        return costs.tidy(self.objective.loss(self._least_loss)) if is_known else None

    @property
    def caveat(self) -> str:
        """Why what the search has proved of the space is not claimed of the problem, if that is so."""
        if self.plan is not None:
            return "" if self.is_optimal else self._rules.claims.why_not_optimal
        return self._rules.claims.why_not_unsolvable if self._proved == inf else ""

    def _settle(self) -> None:
        """Work out what is proved. A plan beyond the bound disproves the heuristic that gave the bound."""
        value_at, bound = self.objective.value_at, min(self._statistics.lower_bound, costs.MAX_COST)
        if self.plan is not None and value_at is None:
            self.is_final = self.objective.loss(self.value) <= self._least_loss
        else:
            self.is_final = not costs.cheaper(self._proved, self.cost_bound)
        is_beyond = bound > self.cost_bound and self.plan is not None and costs.exceeds(bound, self.cost_bound)
        if is_beyond and value_at and not self._is_refuted:
            self._is_refuted = True
            self.notes.append(
                f"The heuristic is not admissible: by its estimates no plan is better than {number(value_at(bound))}, "
                "but this one is."
            )
        self.is_optimal = self.is_final and self.plan is not None and not self._is_refuted
