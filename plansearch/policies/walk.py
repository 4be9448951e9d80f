"""What a policy is worth, computed from the domain's public methods. It uses nothing that a search has stored."""

import math
from array import array
from collections.abc import Callable
from typing import Any

from plansearch.engine.containers.groups import Groups
from plansearch.engine.containers.vector import FloatVector, IntVector, filled, ints
from plansearch.engine.limits import budget
from plansearch.engine.limits.budget import LimitReached
from plansearch.errors import DomainError
from plansearch.policies import codes
from plansearch.policies.chains import ALMOST_SURE, TINY, Chain
from plansearch.policies.dynamics import NO_ACTION, Dynamics
from plansearch.wording import brief

NONE = codes.NONE
INFINITY = float("inf")
CANCELLED = 1e-13  # of gains and losses, what rounding may leave over


class Walk:
    """The `states` that a policy can reach, the start first, with their `places` in that list.

    By place, it has their `actions`, `success` and `cost`; and `gross`, the cost if gains too counted as losses.
    """

    def __init__(self, dynamics: Dynamics, choose: Callable[[Any], Any], max_states: int | None = None) -> None:
        self.dynamics = dynamics
        self.states: list[Any] = []
        self.places: dict[Any, int] = {}
        self.actions: list[Any] = []
        self._goals, self._starts, self._source, self._target = IntVector(), IntVector(), IntVector(), IntVector()
        self._chance, self._cost = FloatVector(), FloatVector()
        self._place_of(dynamics.start)
        self._explore(choose, max_states)
        self.success = self._chances()
        self.cost = self.gross = self._expected(False)
        if dynamics.sign < 0:
            self.gross = self._expected(True)
            for place in range(len(self.states)):
                if math.fabs(self.cost[place]) < CANCELLED * self.gross[place]:
                    self.cost[place] = 0.0

    def stuck(self) -> list[Any]:
        """The states in which the policy has no action, though the run could go on."""
        entries = zip(self.states, self.actions, self.success, strict=True)
        ends = [state for state, action, success in entries if action is NO_ACTION and not success]
        return [end for end in ends if not self.dynamics.is_dead_end(end)]

    def _explore(self, choose: Callable[[Any], Any], max_states: int | None) -> None:
        is_goal, outcomes = self.dynamics.is_goal, self.dynamics.outcomes
        for place, state in enumerate(self.states):
            budget.tick()
            if place == max_states:
                raise LimitReached("incomplete")
            self._starts.append(self._target.size)
            action = NO_ACTION
            if is_goal(state):
                self._goals.append(place)
            elif (action := choose(state)) is not NO_ACTION:
                for chance, child, cost in outcomes(state, action):
                    self._target.append(self._place_of(child))
                    self._source.append(place)
                    self._chance.append(chance)
                    self._cost.append(cost)
            self.actions.append(action)
        self._starts.append(self._target.size)

    def _place_of(self, state: Any) -> int:
        try:
            place = self.places.setdefault(state, len(self.states))
        except TypeError:
            raise DomainError(f"the state {brief(state)} is unhashable; use tuples or frozensets") from None
        if place == len(self.states):
            self.states.append(state)
        return place

    def _chances(self) -> "array[float]":
        """The graph decides which are 0 and 1."""
        size = len(self.states)
        hopeful, at_risk, success = bytearray(size), bytearray(size), filled("d", size)
        for at in range(self._goals.size):
            hopeful[self._goals.items[at]] = True
        sources = Groups(self._target, size, self._source)
        self._spread_back(hopeful, sources)
        for place in range(size):
            at_risk[place] = not hopeful[place]
        self._spread_back(at_risk, sources)
        unsure, gains = [], []
        for place in range(size):
            success[place] = not at_risk[place]
            if hopeful[place] and at_risk[place]:
                gain = 0.0
                for edge in range(self._starts.items[place], self._starts.items[place + 1]):
                    gain += 0.0 if at_risk[self._target.items[edge]] else self._chance.items[edge]
                unsure.append(place)
                gains.append(gain)
        for place, chance in zip(unsure, self._totals(unsure, gains, 1.0), strict=True):
            success[place] = min(chance, ALMOST_SURE)
        if hopeful[0] and success[0] < TINY:
            raise DomainError(f"a goal can be reached, but with a chance below {TINY}, which is too small to work with")
        return success

    def _expected(self, is_gross: bool) -> "array[float]":
        """Of the runs that succeed; or with a discount, of all."""
        size, discount = len(self.states), self.dynamics.discount
        weight, sums = self.success if discount == 1 else filled("d", size, 1.0), filled("d", size)
        going, gains = [], []
        for place in range(size):
            if not weight[place]:
                sums[place] = INFINITY
            elif self._starts.items[place] < self._starts.items[place + 1]:
                gain = 0.0
                for edge in range(self._starts.items[place], self._starts.items[place + 1]):
                    cost = math.fabs(self._cost.items[edge]) if is_gross else self._cost.items[edge]
                    gain += self._chance.items[edge] * weight[self._target.items[edge]] * cost
                going.append(place)
                gains.append(gain)
        for place, total in zip(going, self._totals(going, gains, discount), strict=True):
            sums[place] = total / weight[place]
        if weight[0] and not math.isfinite(sums[0]):
            raise DomainError("the expected total is too large for a float")
        return sums

    def _totals(self, places: list[int], gains: list[float], discount: float) -> list[float]:
        """The expected sum of the gains of these places, until a run leaves them."""
        number, chain = ints(len(self.states), NONE), Chain(len(places))
        for index in range(len(places)):
            number[places[index]] = index
        for place in places:
            for edge in range(self._starts.items[place], self._starts.items[place + 1]):
                chain.add(number[self._target.items[edge]], discount * self._chance.items[edge])
                if discount < 1:
                    chain.add(NONE, (1 - discount) * self._chance.items[edge])
            chain.end_row()
        return chain.totals(gains)

    def _spread_back(self, found: bytearray, sources: Groups) -> None:
        """Add the places that may lead to these."""
        waiting = [place for place in range(len(found)) if found[place]]
        while waiting:
            budget.tick()
            place = waiting.pop()
            for at in range(sources.starts[place], sources.starts[place + 1]):
                if not found[sources.members[at]]:
                    found[sources.members[at]] = True
                    waiting.append(sources.members[at])
