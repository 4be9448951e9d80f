"""Policy iteration on one component of Bellman's equations.

It starts from a policy that leaves the component, and changes a choice only for a strictly better one. So a cycle that
costs nothing is never entered, and a policy that does not leave has found a cycle that gains.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from math import ceil, inf, log10
from typing import Any

from plansearch.engine.limits import budget
from plansearch.policies.chains import Chain, Trapped, digits
from plansearch.policies.codes import CHOSEN, CLOSED, NONE
from plansearch.policies.equations import Equations

SWEEPS_PER_ROUND = 4096  # that take about as long
FEW = 10_000  # so many nodes are always worth a round
MOST_DIGITS = 300_000  # of all the values of a component together
CLEAR = 1e-9  # of the largest value, a difference that floats cannot get wrong
SURCHARGE = Decimal("1e-12")  # of a cost, so that rounding cannot make a cycle gain


class GainingCycle(Exception):
    """The node in `args[0]` lies on a cycle that gains reward."""


class PolicyIteration:
    """`watch` is told after each round how many choices changed."""

    def __init__(self, equations: Equations, component: int, watch: Callable[[int], object] | None) -> None:
        self._equations, self._model, self._watch = equations, equations.model, watch
        self._nodes, self._open = equations.nodes(component), equations.structure.open_choices
        self._place = {node: place for place, node in enumerate(self._nodes)}
        self._policy = [equations.structure.policy[node] for node in self._nodes]
        self._precise: list[Decimal] = []
        self._margin, self._digits = 0.0, self._digits_needed()

    def roughly(self, sweeps: int) -> bool:
        """In floats, as long as a choice is clearly better. False if an evaluation needs more sweeps."""
        while self._evaluate_roughly(sweeps):
            if not self._improve(self._equations.q, lambda choice: self._margin, inf):
                return True
        return False

    def precisely(self, sweeps: int, tie: float) -> bool:
        """In decimals, to the end; then as `Equations.conclude`. False after about as long as `sweeps` would take."""
        rounds = max(sweeps // SWEEPS_PER_ROUND, FEW // len(self._nodes))
        with digits(self._digits + 20):
            for _ in range(rounds):
                if not self._evaluate_precisely(sweeps):
                    break
                if not self._improve(self._q, self._noise, self._margin):
                    self._conclude(tie)
                    return True
        return False

    def _improve(self, q: Callable[[int], Any], noise: Callable[[int], Any], near: float) -> int:
        """Give each node its best choice, of those whose floats are `near` its value. Returns how many changed."""
        changed, equations = 0, self._equations
        for place, node in enumerate(self._nodes):
            budget.tick()
            old = self._policy[place]
            rivals = [each for each in self._open(node) if equations.q(each) <= equations.value[node] + near]
            if rivals != [old] and (best := min(rivals, key=q, default=old)) != old and q(old) - q(best) > noise(old):
                self._policy[place] = best
                changed += 1
        if self._watch is not None:
            self._watch(changed)
        return changed

    def _evaluate_roughly(self, sweeps: int) -> bool:
        cost, value = self._equations.cost, self._equations.value
        gains = [cost[each] + sum(chance * value[to] for to, chance in self._exits(each)) for each in self._policy]
        return self._take(self._solved(lambda chain: chain.swept(gains, sweeps)))

    def _evaluate_precisely(self, sweeps: int) -> bool:
        gains = [sum(self._terms(self._exits(each)), self._cost(each)) for each in self._policy]
        self._precise = self._solved(lambda chain: chain.eliminated(gains, sweeps)) or []
        return self._take(self._precise)

    def _solved(self, method: Callable[[Chain], Any]) -> Any:
        chain = Chain(len(self._nodes))
        for choice in self._policy:
            for to, chance in self._model.outcomes(choice):
                chain.add(self._place.get(to, NONE), chance)
            chain.end_row()
        try:
            return method(chain)
        except Trapped as trapped:
            raise GainingCycle(self._nodes[trapped.args[0]]) from None

    def _take(self, totals: list[Any] | None) -> bool:
        if not totals:
            return False
        value, cost = self._equations.value, self._equations.cost
        for node, total in zip(self._nodes, totals, strict=True):
            value[node] = float(total)
        self._margin = CLEAR * max(*(abs(value[node]) for node in self._nodes), *(abs(cost[c]) for c in self._policy))
        return True

    def _conclude(self, tie: float) -> None:
        mark = self._equations.structure.mark
        for node, chosen, value in zip(self._nodes, self._policy, self._precise, strict=True):
            budget.tick()
            for choice in self._open(node) if tie < inf else ():
                if self._q(choice) - value > Decimal(tie) * abs(value) + self._noise(choice):
                    mark[choice] = CLOSED
            mark[chosen] = CHOSEN

    def _digits_needed(self) -> int:
        """An unseen gain at each step adds up over a run, which lasts at most as long as its rarest way out takes.

        That takes far too many digits in a large component, which gets enough for runs of 10⁹⁰ steps.
        """
        count, most = 20.0, max(100, MOST_DIGITS // len(self._nodes))
        for node in self._nodes:
            count -= log10(min(chance for each in self._open(node) for _, chance in self._model.outcomes(each)) or 1)
            if count >= most:
                return most
        return ceil(count)

    def _q(self, choice: int) -> Decimal:
        outcomes = self._model.outcomes(choice)
        return sum(self._terms(outcomes), self._cost(choice)) / sum(Decimal(chance) for _, chance in outcomes)

    def _noise(self, choice: int) -> Decimal:
        size = sum(map(abs, self._terms(self._model.outcomes(choice))), abs(self._cost(choice)))
        return size.scaleb(-self._digits)

    def _terms(self, outcomes: list[tuple[int, float]]) -> Iterator[Decimal]:
        for to, chance in outcomes:
            place = self._place.get(to)
            yield Decimal(chance) * (Decimal(self._equations.value[to]) if place is None else self._precise[place])

    def _cost(self, choice: int) -> Decimal:
        cost = Decimal(self._equations.cost[choice])
        return cost + SURCHARGE * abs(cost)

    def _exits(self, choice: int) -> list[tuple[int, float]]:
        return [(to, chance) for to, chance in self._model.outcomes(choice) if to not in self._place]
