"""A user's heuristic that takes a list of states."""

from collections.abc import Callable, Sequence
from typing import Any

from plansearch.engine.limits import budget
from plansearch.engine.space import Evaluator, Space
from plansearch.errors import DomainError
from plansearch.user_code.adapters import checked_estimate
from plansearch.user_code.blame import blame_user
from plansearch.wording import brief

BatchFunction = Callable[[list[Any]], Any]


class BatchEvaluator(Evaluator):
    """A state that was not in the last `prefetch` makes a batch of its own. Estimates below `floor` count as that."""

    def __init__(self, function: BatchFunction, space: Space, floor: float) -> None:
        self._function, self._space, self._floor = function, space, floor
        self._estimates: dict[int, float] = {}

    def prefetch(self, states: list[int]) -> None:
        budget.check()
        decoded = [self._space.decode(state) for state in states]
        answers = call_on_batch(self._function, decoded)
        self._estimates = {}
        for index in range(len(states)):
            self._estimates[states[index]] = max(checked_estimate(answers[index], decoded[index]), self._floor)

    def evaluate(self, state: int, parent: int, action: int) -> float:
        if state not in self._estimates:
            self.prefetch([state])
        return self._estimates.pop(state)  # ids are used again, by IDA* say


def call_on_batch(function: BatchFunction, states: list[Any]) -> Sequence[Any]:
    """One answer for each state. An array or a tensor may have them in a column, as a network gives them."""
    try:
        given = function(list(states))
        answers = given.tolist() if hasattr(given, "tolist") else given
    except Exception as error:
        blame_user(error, f"heuristic, on {_batch_text(states)}")
        raise
    if not isinstance(answers, Sequence) or len(answers) != len(states):
        what = f"{len(answers)} estimates" if isinstance(answers, Sequence) else brief(given)
        raise DomainError(f"the heuristic gave {what} for {_batch_text(states)}; give a list with one for each")
    return [each[0] if type(each) is list and len(each) == 1 else each for each in answers]


def _batch_text(states: list[Any]) -> str:
    return f"a batch of {len(states)} that begins with the state {brief(states[0])}"
