"""The best policy for a model as it stands, where the fringe counts as goals that cost their estimates.

That is optimistic, so its figures bound those of the whole problem, and a policy that avoids the fringe is best there
too. The graph decides where success is sure or hopeless. Between the two, a first set of equations finds the highest
chances, and closes the choices that fall short of them. A last set finds the least cost with the choices that remain.
Before that counts as the answer, those that tie in floats are compared exactly.
"""

from array import array
from collections.abc import Sequence
from math import inf
from operator import gt
from sys import float_info
from typing import Any, NamedTuple

from plansearch.engine.containers.vector import filled
from plansearch.policies.chains import ALMOST_SURE, FIRST_SWEEPS, TINY
from plansearch.policies.codes import FRINGE, GOAL, OPEN
from plansearch.policies.equations import Equations
from plansearch.policies.improvement import PolicyIteration
from plansearch.policies.model import Model
from plansearch.policies.structure import Structure
from plansearch.policies.ties import Ties
from plansearch.policies.trace import Trace

FEW = 200  # nodes, whose chances might as well be precise


class Care(NamedTuple):
    """Shares of a value. Without `slack`, all is done in decimals. Chances within `tie` are left to `Ties`."""

    slack: float
    tie: float


CARES = Care(1e-11, 1e-11), Care(0, 1e-14)
ROUNDING = 1e-14


class Solution(NamedTuple):
    """By node: its highest chance, and the least expected cost if a run that fails counts as costing nothing."""

    success: Sequence[float] | None  # None if all that matter are 1
    total: Sequence[float]
    rests_on_rounding: bool = False  # then the totals are only bounds: the policy lacks choices that may be as good

    def of(self, node: int) -> tuple[float, float]:
        """The chance, and the expected cost of the runs that succeed."""
        success = 1.0 if self.success is None else self.success[node]
        return success, self.total[node] / success if success else inf


class Settling:
    """Set `everywhere` to solve all nodes, and not only those that matter from the start."""

    def __init__(
        self, model: Model, care: Care, trace: Trace | None, *, by_policies: bool = False, everywhere: bool = False
    ) -> None:
        self._model, self._care, self._trace, self._by_policies = model, care, trace, by_policies
        self._roots = range(model.kind.size) if everywhere else range(model.start, model.start + 1)
        self._structure = Structure(model)

    def solve(self, *, trusts_fringe: bool = True, breaks_ties: bool = True) -> Solution:
        """Also leaves the policy in the model. Without trust, the fringe counts as dead ends."""
        model, structure = self._model, self._structure
        goals = model.nodes_of(GOAL, FRINGE) if trusts_fringe else model.nodes_of(GOAL)
        hopeful = structure.attract(bytearray(goals), OPEN)
        sure, values = structure.keep_sure(goals, hopeful), model.value.to_array()
        if all(sure[root] for root in self._roots):
            return Solution(None, self._least_totals(goals, sure, sure, model.cost.to_array(), values))
        unsure = _without(hopeful, sure)
        success = self._highest_chances(sure, unsure)
        safest, cost = array("i", structure.policy), model.costs_of_success(success)

        def cheapest() -> Solution:
            structure.attract(bytearray(goals), OPEN)
            total = array("d", [each if hope else 0.0 for each, hope in zip(values, hopeful, strict=True)])
            return Solution(success, self._least_totals(goals, hopeful, sure, cost, total))

        rough = cheapest()
        if not breaks_ties or (trusts_fringe and model.reaches_fringe()):
            return rough
        ties = Ties(structure, self._roots, unsure, sure, safest)
        if not ties.close_worse():
            return rough
        exact = cheapest()
        return exact if ties.are_as_written else rough._replace(rests_on_rounding=True)

    def _least_totals(self, goals: bytearray, hopeful: bytearray, sure: bytearray, cost: Any, total: Any) -> Any:
        equations = Equations(self._structure, self._roots, _without(hopeful, goals), goals, cost, total)
        self._minimise(equations, self._care.slack, inf)
        self._model.adopt(self._structure.policy, total, sure)
        return total

    def _highest_chances(self, sure: bytearray, unsure: bytearray) -> Any:
        """Floats tell chances apart only near 0, so this is done for success, and again for failure."""
        slack, tie = self._care
        if (count := unsure.count(1)) <= FEW:
            slack, tie = 0, min(tie, ROUNDING)
        else:  # the rounded chances of each node may add to the error
            tie = max(tie, count * float_info.epsilon)
        self._structure.open_all(unsure)
        free = filled("d", self._model.owner.size)
        negated, failure = array("d", [-each for each in sure]), array("d", [1 - each for each in sure])
        for value in negated, failure:
            self._structure.attract(bytearray(sure), OPEN)
            equations = Equations(self._structure, self._roots, unsure, sure, free, value)
            self._minimise(equations, min(slack, ROUNDING), tie)
        known = zip(negated, sure, unsure, strict=True)
        return array("d", [min(max(-each, TINY), ALMOST_SURE) if risk else is_sure for each, is_sure, risk in known])

    def _minimise(self, equations: Equations, slack: float, tie: float) -> None:
        component = 0
        while (component := equations.solve_acyclic(component, max(tie, ROUNDING))) < equations.count:
            self._solve_cycles(equations, component, slack, tie)
            component += 1
        equations.finish()

    def _solve_cycles(self, equations: Equations, component: int, slack: float, tie: float) -> None:
        """Value iteration and policy iteration take turns, ever longer: each has models on which it all but stalls."""
        trace, sweeps, policies = self._trace, FIRST_SWEEPS, None
        on_sweep, on_round = (trace.watch(what, equations, component) for what in "vp") if trace else (None, None)
        equations.guess(component)
        if self._by_policies:
            policies = PolicyIteration(equations, component, on_round)
            policies.roughly(FIRST_SWEEPS)
        # Slack adds up over a run, and would break a tie in favour of the longer one. So where ties count, it goes.
        slacks = (slack, 0.0) if tie < inf else (slack,)
        while not (slack and all(equations.iterate(component, each, sweeps, on_sweep) for each in slacks)):
            policies = policies or PolicyIteration(equations, component, on_round)
            if policies.precisely(sweeps, tie):
                return
            sweeps *= 4
        equations.conclude(component, tie)


def _without(nodes: bytearray, others: bytearray) -> bytearray:
    return bytearray(map(gt, nodes, others))
