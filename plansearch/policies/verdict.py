"""The best policy so far, the bounds that have been proved, and what may be claimed from the two."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from plansearch.engine.limits.budget import Budget
from plansearch.engine.loops.loop import Statistics
from plansearch.policies.chains import TINY
from plansearch.policies.dynamics import NO_ACTION, Dynamics
from plansearch.policies.model import Model
from plansearch.policies.policy import Policy, parts_of, tidy, tidy_chance
from plansearch.policies.walk import Walk
from plansearch.problems.goals import doubts_about
from plansearch.problems.heuristics import BLIND
from plansearch.result import Status
from plansearch.runs.options import Options
from plansearch.runs.report import Stop, limit_note, stats_of
from plansearch.scene import describe

PROOF = 1e-6  # how near a value must come to its bound, as a share
SAME_CHANCE = 1e-9
CANCELLED = 1e-10  # of gains and losses: a value near 0 has no share to speak of
NO_BOUND = 1e50
ROUNDED = (
    "Not proved optimal: another policy has a better value, and a chance that is lower by so little that the rounding "
    "of the domain's probabilities may be the cause. Simple fractions and short decimals would settle it."
)


class Verdict:
    """A limit can strike at any time, and `policy` then tells how things stand. Rewards are negative costs."""

    _dynamics: Dynamics

    def __init__(self, strategy: str, options: Options, budget: Budget) -> None:
        self.strategy, self._options, self._budget = strategy, options, budget
        self.statistics, self.heuristic = Statistics(options.max_expansions), BLIND
        self.success_bound = 1.0
        self._bound = self.bound_if_sure = -inf  # the second holds only if some policy is sure to succeed
        self._model: Model | None = None
        self._stored = 0
        self._setup_seconds: float | None = None
        self.walk: Walk | None = None
        self._rank: tuple[float, float] = inf, inf
        self._is_optimal = False
        self._notes: list[str] = []
        self._doubt = ""

    def open(self, dynamics: Dynamics, model: Model, notes: Sequence[str], bound: float) -> None:
        """The set-up is over."""
        self._dynamics, self._model, self._domain_notes, self._bound = dynamics, model, notes, bound
        self._setup_seconds = self._budget.elapsed()

    def release_model(self) -> None:
        if self._model is not None:
            self._stored, self._model = self._model.choices.space.size(), None

    @property
    def has_best_chance(self) -> bool:
        """Or with a discount, a whole policy."""
        return self._rank[0] <= (0 if self._dynamics.discount < 1 else -self.success_bound)

    def offer(self, walk: Walk | None) -> None:
        """Keep the better. With a discount, a policy that stops short of an end has no known total."""
        if walk is None:
            return
        rank = bool(walk.stuck()) if self._dynamics.discount < 1 else -walk.success[0], walk.cost[0]
        if self.walk is None or rank < self._rank:
            self.walk, self._rank = walk, rank

    def judge(self, walk: Walk, found: Callable[[Any], tuple[float, float]], is_bound: bool, is_enough: bool) -> bool:
        """Whether a policy is the answer, given the chance and the cost that were `found` for each of its states.

        It must have those chances. It must come near the costs too, unless the chances are enough; if they are
        bounds, that proves it optimal.
        """
        self.offer(walk)
        if self._dynamics.discount < 1 and (stuck := walk.stuck()):
            return self._differs(stuck[0])
        is_cheapest = True
        for place, state in enumerate(walk.states):
            if place and walk.actions[place] is NO_ACTION:
                continue
            success, cost = found(state)
            if place and success <= TINY:
                continue
            is_discounted, error = self._dynamics.discount < 1, abs(walk.success[place] - success)
            if not is_discounted and error > (SAME_CHANCE * success if success < 1 else 0):
                return self._differs(state)
            allowed = PROOF * max(abs(walk.cost[place]), abs(walk.cost[0])) + CANCELLED * walk.gross[place]
            if is_cheapest and cost != walk.cost[place] and not abs(walk.cost[place] - cost) <= allowed < inf:
                is_cheapest = self._differs(state)
        if not (is_cheapest or is_enough):
            return False
        self.walk, self.success_bound = walk, walk.success[0] if self._dynamics.discount == 1 else 1.0
        if is_bound and is_cheapest:
            self._is_optimal, self._bound = walk.cost[0] < inf, found(walk.states[0])[1]
        elif is_bound and not self._options.fast:
            self._notes.append(ROUNDED)
        elif not (self._options.fast or self.heuristic.admissible):
            self._notes.append(f"Not proved optimal: {self.heuristic.name} is not known to be admissible.")
        return True

    def disproves(self, walk: Walk, estimate: Callable[[Any], float]) -> bool:
        """Whether the policy does better from one of its states than an admissible heuristic said was possible."""
        sign, is_discounted = self._dynamics.sign, self._dynamics.discount < 1
        for place, (state, cost) in enumerate(zip(walk.states, walk.cost, strict=True)):
            # A policy that takes risks may well be cheaper than the best one.
            if walk.actions[place] is NO_ACTION or not (is_discounted or walk.success[place] == 1):
                continue
            if (promised := estimate(state)) > cost + SAME_CHANCE * walk.gross[place]:
                self._bound = self.bound_if_sure = -inf
                self._notes.append(
                    f"Not proved optimal: {self.heuristic.name} is marked admissible, but it gives "
                    f"{sign * promised:.8g} for the state {describe(self._dynamics.domain, state)}, where the policy's "
                    f"value is {sign * cost:.8g}."
                )
                return True
        return False

    def doubt(self) -> None:
        """No care has made the two sides meet."""
        self.success_bound, self._bound, self.bound_if_sure = 1.0, -inf, -inf
        self._notes.append(
            f"Not proved optimal: evaluated again, the state {self._doubt} was not worth what the search "
            "had found. Does the domain give the same answers at every call?"
        )

    def policy(self, stop: Stop | None) -> Policy[Any, Any]:
        status = stop.status if stop else Status.SOLVED if self.success_bound else Status.UNSOLVABLE
        parts: dict[str, Any] = {"success": 0.0, "value": None, "bound": None}
        notes = self._notes
        self.release_model()
        if self._setup_seconds is not None:
            parts |= self._parts()
            notes = [*self._domain_notes, *notes]
        if status is Status.UNSOLVABLE:
            notes += doubts_about(None, self._dynamics.domain)
        if stop and status is not Status.INTERRUPTED:
            notes.append(limit_note(stop, self._options, self._budget))
        return Policy(
            status=Status.INCOMPLETE if status is Status.SOLVED and parts["value"] is None else status,
            success_bound=max(tidy_chance(self.success_bound), parts["success"]),
            optimal=self._is_optimal,
            stats=stats_of(self.statistics, self._stored, self._setup_seconds, self._budget),
            strategy=self.strategy,
            heuristic=self.heuristic.name,
            notes=tuple(dict.fromkeys(notes)),
            **parts,
        )

    def _parts(self) -> dict[str, Any]:
        dynamics, walk, bound = self._dynamics, self.walk, self._bound
        parts: dict[str, Any] = {"maximize": dynamics.sign < 0, "domain": dynamics.domain, "start": dynamics.start}
        if dynamics.discount < 1 or (walk and walk.success[0] == 1):
            bound = max(bound, self.bound_if_sure)
        if walk:
            parts = parts_of(walk)
            if dynamics.discount < 1 and self._rank[0]:
                del parts["value"], parts["worths"]
        if walk and self._is_optimal:
            bound = min(bound, walk.cost[0])
        return parts | {"bound": tidy(dynamics.sign * bound) if abs(bound) < NO_BOUND else None}

    def _differs(self, state: Any) -> bool:
        self._doubt = describe(self._dynamics.domain, state)
        return False
