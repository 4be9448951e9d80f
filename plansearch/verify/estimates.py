"""A heuristic's raw answers. A search clamps or refuses the bad ones; a check must see them."""

from collections.abc import Callable, Sequence
from math import isclose, isnan, nan
from typing import Any

from plansearch.engine import costs
from plansearch.engine.limits import budget
from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic, bind
from plansearch.user_code.blame import blame_user
from plansearch.verify.domain_audit import require_unchanged
from plansearch.verify.stopwatch import Stopwatch
from plansearch.wording import brief, number


class Estimates:
    """Asks a heuristic about state ids, and keeps the first answer that is not sane as `fault`."""

    def __init__(self, heuristic: Heuristic, domain: Any, space: Space, stopwatch: Stopwatch) -> None:
        if heuristic.path_dependent:
            raise InputError(f"{heuristic.name} depends on the path to a state, so it has no one value to check")
        self.fault: tuple[int, str] | None = None
        self.reliable = True  # false once a state has no number, or more than one
        self._space, self._stopwatch, self._name = space, stopwatch, heuristic.name
        self._function: Callable[[Any], object] | None = None
        if heuristic.function is not None and not heuristic.built_in:
            self._function = bind(heuristic.function, domain)
        else:
            self._evaluator = heuristic.build(domain, space)

    def ask(self, state: int) -> float:
        """The estimate; NaN for an answer that is not a number."""
        budget.tick()
        answer = self._evaluator.evaluate(state, -1, -1) if self._function is None else self._call(state)
        estimate = answer if type(answer) is float else _as_float(answer)
        if isnan(estimate):
            self._note(state, f"h = {brief(answer)}, which is not a number.", reliable=False)
        elif estimate < 0 and costs.exceeds(0, estimate):
            self._note(state, f"h = {number(estimate)}, which is negative.", reliable=True)
        return estimate

    def ask_again(self, first_answers: Sequence[float]) -> None:
        """Go through the states backwards, which also exposes what one call leaves behind for the next."""
        for state in reversed(range(len(first_answers))):
            first, second = first_answers[state], self.ask(state)
            if first != second and (exceeds(first, second) or exceeds(second, first)):
                self._note(state, f"h = {number(first)} at first, but {number(second)} later.", reliable=False)
                return

    def _call(self, state: int) -> object:
        assert self._function is not None
        decoded = self._space.decode(state)
        fingerprint = hash(decoded)
        try:
            answer = self._stopwatch.call(self._function, decoded, self._describe)
        except Exception as error:
            blame_user(error, f"heuristic, at the state {brief(decoded)}")
            raise
        require_unchanged(decoded, fingerprint, "the heuristic")
        return answer

    def _describe(self, state: Any) -> str:
        return f"At the state {brief(state)}, {self._name}"

    def _note(self, state: int, reason: str, *, reliable: bool) -> None:
        self.fault = self.fault or (state, reason)
        self.reliable &= reliable


def exceeds(estimate: float, cost: float) -> bool:
    """Whether `estimate` is above `cost` by more than rounding explains. Never so for NaN."""
    # `costs` takes whole numbers for exact, which the largest are not, and expects no negative ones.
    return estimate > cost and costs.exceeds(estimate, cost) and (0 <= cost < 2**53 or not isclose(estimate, cost))


def _as_float(answer: Any) -> float:
    try:
        return nan if isinstance(answer, str | bytes) else float(answer)
    except (TypeError, ValueError, OverflowError):
        return nan
