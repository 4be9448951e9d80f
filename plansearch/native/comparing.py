"""`check --jit`: the compiled methods against the Python ones, state by state."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import frozen

from plansearch.engine import costs
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget
from plansearch.engine.space import Evaluator, Space
from plansearch.errors import DomainError
from plansearch.native.domain import jit
from plansearch.native.plain import ModesDiffer, Plain, edge_difference
from plansearch.problems.heuristics import HeuristicChoice, resolve_heuristic
from plansearch.problems.rules import Preserve, rules_of, space_of
from plansearch.problems.traits import Traits
from plansearch.user_code.adapters import PythonSpace
from plansearch.wording import brief


@frozen
class Comparison:
    """How many states were compared, whether those are all that can be reached, and the first difference."""

    states: int
    complete: bool
    difference: str | None = None

    def __str__(self) -> str:
        if self.difference:
            return f"jit and Python differ: {self.difference}"
        return f"jit and Python agree on {'all' if self.complete else 'the first'} {self.states:,} states."


def compare(domain: Any, heuristic: HeuristicChoice | None = None, max_states: int = 100_000) -> Comparison:
    """Compare the edges, the goal test and the estimate of both modes, breadth first from the start."""
    jitted = jit(domain)
    native, plain = space_of(jitted), Plain(jitted.__wrapped__)
    python, chosen = PythonSpace(plain.domain), resolve_heuristic(Traits(jitted), heuristic)
    evaluators = chosen.build(jitted, native), chosen.build(plain.domain, python)
    state, backward_difference = native.start(), _backward_comparison(jitted, plain)
    while state < min(native.size(), max_states):
        budget.tick()
        python.truncate(0)
        decoded = native.decode(state)
        try:
            difference = _difference(state, native, python, plain, evaluators) or backward_difference(decoded)
        except ModesDiffer as error:
            return Comparison(state + 1, False, error.args[0])
        if difference:
            return Comparison(state + 1, False, f"at the state {brief(decoded)}, {difference}")
        state += 1
    return Comparison(state, state == native.size())


def _difference(state: int, native: Space, python: Space, plain: Plain, evaluators: tuple[Evaluator, ...]) -> str:
    decoded = native.decode(state)
    if difference := _edge_difference("successors()", native, state, plain.steps(decoded)):
        return difference
    if (is_goal := native.is_goal(state)) != plain.is_goal(decoded):
        return f"is_goal gives {is_goal} under jit, and {not is_goal} in Python"
    estimate, other = evaluators[0].evaluate(state, -1, -1), evaluators[1].evaluate(python.encode(decoded), -1, -1)
    if costs.differ(estimate, other):
        return f"the estimate is {estimate} under jit, and {other} in Python"
    return ""


def _backward_comparison(jitted: Any, plain: Plain) -> Callable[[Any], str]:
    """It has a space of its own, as predecessors need not be reachable."""
    rules = rules_of(jitted)
    forward = rules.space(Preserve.STATES)
    with suppress(DomainError):  # then no search runs it as machine code
        if (backward := rules.backward_space(forward)) is not None:
            return lambda state: _edge_difference(
                "predecessors()", backward, forward.encode(state), plain.steps(state, is_backward=True)
            )
    return lambda state: ""


def _edge_difference(name: str, space: Space, state: int, edges: list[Any]) -> str:
    space.actions(state, actions := IntVector())
    ours = [(space.decode(space.result(state, each)), space.cost(state, each)) for each in actions.to_array()]
    return edge_difference(name, ours, [(child, cost) for _, child, cost in edges])
