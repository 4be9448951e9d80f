"""The properties of a heuristic, tested on a graph of states."""

from collections.abc import Iterable
from math import inf, isfinite
from typing import Any

from plansearch.engine.costs import exceeds, tidy
from plansearch.problems.traits import Traits
from plansearch.result import Plan
from plansearch.verify.exploration import StateGraph
from plansearch.verify.report import Counterexample, Informedness, Property
from plansearch.wording import number

SAMPLE_SIZE = 5000


class Judge:
    """Finds the smallest counterexample to each property: the one closest to a goal, then to the start."""

    def __init__(self, domain: Any, graph: StateGraph) -> None:
        self._domain = domain
        self._graph = graph
        self._h = graph.estimates
        self._to_go = graph.costs_to_go

    def counterexamples(self, insane: tuple[int, str] | None) -> dict[Property, Counterexample | None]:
        """The counterexample to each property, if any. `insane` is a state with a bad value, and the reason."""
        h = self._h
        too_high = [state for state, cost in self._to_go.items() if h[state] > cost and exceeds(h[state], cost)]
        return {
            Property.ADMISSIBLE: self._undercut(too_high),
            Property.CONSISTENT: self._inconsistency(),
            Property.GOAL_AWARE: self._goal_with_estimate(),
            Property.SAFE: self._undercut([state for state in too_high if h[state] == inf]),
            Property.SANE: insane and self._at(*insane),
        }

    def informedness(self) -> Informedness:
        """How close the estimates come to the costs."""
        h, to_go = self._h, self._to_go
        states = [state for state, cost in to_go.items() if cost > 0 and isfinite(h[state])]
        mean = sum(h[state] / to_go[state] for state in states) / len(states) if states else None
        sample = [(to_go[state], h[state]) for state in states[:: len(states) // SAMPLE_SIZE + 1]]
        return Informedness(mean, len(states), self._graph.complete, sample)

    def _undercut(self, states: list[int]) -> Counterexample | None:
        if not states:
            return None
        state = min(states, key=self._size)
        plan = self._graph.cheapest_plan(state)
        if not plan.actions:
            return self._at(state, f"h = {number(self._h[state])}, but it is a goal.")
        cost = f"the true cost is {'' if self._graph.complete else 'at most '}{number(plan.cost)}"
        return self._at(state, f"h = {number(self._h[state])}, but {cost}, by this plan:", plan)

    def _inconsistency(self) -> Counterexample | None:
        edge = min(self._steep_edges(), key=lambda edge: self._size(edge[1]), default=None)
        if edge is None:
            return None
        edge_number, state, child = edge
        step = self._graph.plan_along(state, [edge_number])
        before, after = number(self._h[state]), number(self._h[child])
        return self._at(state, f"h = {before}, but it drops to {after} over a step of cost {number(step.cost)}:", step)

    def _steep_edges(self) -> Iterable[tuple[int, int, int]]:
        h = self._h
        for edge, state, child, cost in self._graph.edges():
            if h[state] > cost + h[child] and exceeds(h[state], cost + h[child]):
                yield edge, state, child

    def _goal_with_estimate(self) -> Counterexample | None:
        goal = next((goal for goal in self._graph.goals if exceeds(abs(self._h[goal]), 0)), None)
        return None if goal is None else self._at(goal, f"h = {number(self._h[goal])}, but it is a goal.")

    def _size(self, state: int) -> tuple[float, int]:
        return self._to_go.get(state, inf), state

    def _at(self, state: int, reason: str, plan: Plan | None = None) -> Counterexample:
        graph, cost = self._graph, self._to_go.get(state, inf)
        true_cost = tidy(cost) if graph.complete or cost == 0 else None
        plan = plan or graph.plan_along(state, [])
        if Traits(self._domain).is_backward:
            plan = Plan(plan.actions[::-1], plan.states[::-1], plan.cost)
        return Counterexample(graph.space.decode(state), tidy(self._h[state]), true_cost, reason, plan, self._domain)
