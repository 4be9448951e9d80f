"""The properties of a heuristic, tested on a graph of states."""

from abc import ABC, abstractmethod
from math import inf, isfinite
from typing import Any

from attrs import evolve

from plansearch.engine.costs import exceeds, tidy
from plansearch.problems.traits import Traits
from plansearch.result import Plan
from plansearch.scene import describe
from plansearch.verify.dominance import smallest_false_pair
from plansearch.verify.exploration import Explored, StateGraph
from plansearch.verify.report import Counterexample, Informedness, Property
from plansearch.wording import number

SAMPLE_SIZE = 5000


class Judge(ABC):
    """Finds the smallest counterexample to each property: the one closest to a goal, then to the start."""

    def __init__(self, domain: Any, explored: Explored, costs_to_go: dict[int, float]) -> None:
        self._domain, self._explored = domain, explored
        self._h, self._to_go = explored.estimates, costs_to_go
        self._noun = "reward" if explored.maximize else "cost"

    def counterexamples(self, insane: tuple[int, str] | None) -> dict[Property, Counterexample | None]:
        """The counterexample to each property, if any. `insane` is a state with a bad value, and the reason."""
        h = self._h
        too_high = [state for state, cost in self._to_go.items() if h[state] > cost and self._exceeds(h[state], cost)]
        return {
            Property.ADMISSIBLE: self._smallest(too_high),
            Property.CONSISTENT: self._inconsistency(),
            Property.GOAL_AWARE: self._goal_with_estimate(),
            Property.SAFE: self._smallest([state for state in too_high if h[state] == inf]),
            Property.SANE: insane and self._at(*insane),
        }

    def informedness(self) -> Informedness:
        """How close the estimates come to the costs."""
        h, to_go = self._h, self._to_go
        states = [state for state, cost in to_go.items() if self._value(cost) > 0 and isfinite(h[state])]
        mean = sum(h[state] / to_go[state] for state in states) / len(states) if states else None
        sample = [
            (self._value(to_go[each]), self._value(h[each])) for each in states[:: len(states) // SAMPLE_SIZE + 1]
        ]
        return Informedness(mean, len(states), self._explored.complete, sample, self._explored.maximize)

    @abstractmethod
    def _undercut(self, state: int) -> Counterexample:
        """Why the state's estimate is not admissible."""

    @abstractmethod
    def _inconsistency(self) -> Counterexample | None: ...

    def _exceeds(self, estimate: float, cost: float) -> bool:
        return exceeds(estimate, cost)

    def _size(self, state: int) -> tuple[float, int]:
        return abs(self._to_go.get(state, inf)), state

    def _smallest(self, too_high: list[int]) -> Counterexample | None:
        return self._undercut(min(too_high, key=self._size)) if too_high else None

    def _goal_with_estimate(self) -> Counterexample | None:
        goal = next((goal for goal in self._explored.goals if exceeds(abs(self._h[goal]), 0)), None)
        return None if goal is None else self._at(goal, f"h = {self._said(self._h[goal])}, but it is a goal.")

    def _known(self, cost: float) -> str:
        """What a plan or a policy of that cost shows."""
        doubt = "" if self._explored.complete else "at least " if self._explored.maximize else "at most "
        return doubt + self._said(cost)

    def _value(self, cost: float) -> float:
        return 0 - cost if self._explored.maximize else cost

    def _said(self, cost: float) -> str:
        return number(self._value(cost))

    def _at(self, state: int, reason: str, plan: Plan | None = None) -> Counterexample:
        explored, cost = self._explored, self._to_go.get(state, inf)
        is_exact = explored.complete or (cost == 0 and (not explored.maximize or state in explored.goals))
        true_cost = tidy(cost) if is_exact else None
        plan = plan or Plan([], [explored.space.decode(state)], 0)
        if Traits(self._domain).is_backward:
            plan = Plan(plan.actions[::-1], plan.states[::-1], plan.cost)
        h = tidy(self._value(self._h[state]))
        return Counterexample(explored.space.decode(state), h, true_cost, reason, plan, self._domain)


class PlanJudge(Judge):
    """The evidence is a plan."""

    def __init__(self, domain: Any, graph: StateGraph) -> None:
        super().__init__(domain, graph, graph.costs_to_go)
        self._graph = graph

    def counterexamples(self, insane: tuple[int, str] | None) -> dict[Property, Counterexample | None]:
        found = super().counterexamples(insane)
        return found | {Property.DOMINANCE: self._false_dominance()} if self._graph.dominance else found

    def _undercut(self, state: int) -> Counterexample:
        plan = self._graph.cheapest_plan(state)
        if not plan.actions:
            return self._at(state, f"h = {self._said(self._h[state])}, but it is a goal.")
        truth = f"the true {self._noun} is {self._known(plan.cost)}"
        return self._at(state, f"h = {self._said(self._h[state])}, but {truth}, by this plan:", plan)

    def _inconsistency(self) -> Counterexample | None:
        h = self._h
        steep = (
            (edge, state, child)
            for edge, state, child, cost in self._graph.edges()
            if h[state] > cost + h[child] and exceeds(h[state], cost + h[child])
        )
        if (nearest := min(steep, key=lambda edge: self._size(edge[1]), default=None)) is None:
            return None
        edge, state, child = nearest
        step = self._graph.plan_along(state, [edge])
        before, after, cost = map(self._said, (h[state], h[child], step.cost))
        change = f"is still {after} after" if self._graph.maximize else f"drops to {after} over"
        return self._at(state, f"h = {before}, but it {change} a step of {self._noun} {cost}:", step)

    def _false_dominance(self) -> Counterexample | None:
        if (pair := smallest_false_pair(self._graph)) is None:
            return None
        (state, dominated, reached), graph, noun = pair, self._graph, self._noun
        plan = graph.cheapest_plan(dominated)
        own = f"its true {noun} is {self._said(self._to_go[state])}" if state in self._to_go else "it has no plan"
        reason = (
            f"{self._way(graph.costs_from_start[state])}, it dominates {describe(self._domain, plan.states[0])}, "
            f"{self._way(reached)}. But {own}, and the other's true {noun} is {self._known(plan.cost)}"
        )
        example = self._at(state, reason + (", by this plan:" if plan.actions else ": it is a goal."), plan)
        return evolve(example, true_cost=tidy(self._to_go.get(state, inf)), is_pair=True)

    def _way(self, cost: float) -> str:
        return f"reached with {self._noun} {self._said(cost)}" if isfinite(cost) else "reached by way of a cycle"

    def _size(self, state: int) -> tuple[float, int]:
        return (self._graph.steps_to_go[state], state) if self._graph.maximize else super()._size(state)
