"""A heuristic against the true expected costs of a problem with uncertain actions."""

from array import array
from collections.abc import Sequence
from math import inf

from plansearch.engine.choices import Choices
from plansearch.engine.costs import exceeds
from plansearch.engine.loops.loop import Statistics
from plansearch.errors import DomainError
from plansearch.policies.codes import FIRST_STATE, FRINGE, NONE
from plansearch.policies.dynamics import Dynamics
from plansearch.policies.improvement import GainingCycle
from plansearch.policies.model import Model
from plansearch.policies.policy import tidy
from plansearch.policies.settling import CARES, Care, Settling
from plansearch.scene import describe
from plansearch.verify.estimates import Estimates
from plansearch.verify.exploration import Explored
from plansearch.verify.properties import Judge
from plansearch.verify.report import Counterexample

CARE = Care(1e-14, CARES[0].tie)
PRECISION = 1e-6  # of an expected cost, as for an optimal policy


class ExploredModel(Explored):
    """A policy within any part of a model is a real one. If it is sure to succeed, it bounds the true cost."""

    def __init__(self, dynamics: Dynamics, choices: Choices, heuristic: Estimates, max_states: int) -> None:
        super().__init__(choices.space, heuristic, max_states)
        self.dynamics, self.model = dynamics, Model(choices, dynamics.discount, None, 0.0, Statistics())

    def _begin(self) -> None:
        self.model.begin(self.space.encode(self.dynamics.start))

    def _expand(self, state: int) -> None:
        if self.model.kind.items[state + FIRST_STATE] == FRINGE:
            self.model.expand(state + FIRST_STATE)

    def count_edges(self) -> int:
        return self.model.edges.items[self.model.owner.size]

    def costs_to_go(self) -> dict[int, float]:
        """The expected cost of the best known policy's successful runs, for each state where that is a bound."""
        try:
            solution = Settling(self.model, CARE, None, everywhere=True).solve(trusts_fringe=False)
        except GainingCycle as cycle:
            state = describe(self.dynamics.domain, self.space.decode(cycle.args[0] - FIRST_STATE))
            raise DomainError(f"no policy is best: a cycle through the state {state} gains reward") from None
        figures = {state: solution.of(state + FIRST_STATE) for state in range(len(self))}
        return {
            state: tidy(cost)
            for state, (success, cost) in figures.items()
            if success == 1 or (success > 0 and self.complete)
        }


class PolicyJudge(Judge):
    """The evidence is the first action of a policy."""

    def __init__(self, explored: ExploredModel) -> None:
        super().__init__(explored.dynamics.domain, explored, explored.costs_to_go())
        self._graph = explored

    def _exceeds(self, estimate: float, cost: float) -> bool:
        return exceeds(estimate, cost + PRECISION * abs(cost))

    def _undercut(self, state: int) -> Counterexample:
        said, action = f"h = {self._said(self._h[state])}, but", self._graph.model.best_action(state + FIRST_STATE)
        if action == NONE:
            return self._at(state, f"{said} {'it is a goal' if state in self._graph.goals else 'the run ends there'}.")
        truth = f"the true expected {self._noun} is {self._known(self._to_go[state])}"
        return self._at(state, f"{said} {truth}, by a policy that begins with {self._name(state, action)}.")

    def _inconsistency(self) -> Counterexample | None:
        model, h = self._graph.model, self._by_node()
        for state in sorted(range(len(self._h)), key=self._size):
            node = state + FIRST_STATE
            for choice in range(model.first.items[node], model.end.items[node]):
                after = model.cost.items[choice] + sum([chance * h[to] for to, chance in model.outcomes(choice)])
                if h[node] > after and self._exceeds(h[node], after):
                    action = self._name(state, model.action.items[choice])
                    step = f"the {self._noun} of {action} and the h that follows it"
                    return self._at(state, f"h = {self._said(h[node])}, but {step} average {self._said(tidy(after))}.")
        return None

    def _by_node(self) -> Sequence[float]:
        """The estimates. Nothing follows the ends that come before the states, and nothing is known past them."""
        model = self._graph.model
        unknown = [inf] * (model.kind.size - FIRST_STATE - len(self._h))
        return array("d", [0, inf if self._graph.dynamics.discount == 1 else 0, *self._h, *unknown])

    def _name(self, state: int, action: int) -> str:
        return str(self._graph.model.choices.label(state, action))
