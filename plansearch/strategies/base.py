"""What all strategies have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from attrs import frozen

from plansearch.problems.heuristics import Heuristic, HeuristicChoice, resolve_heuristic
from plansearch.result import Status
from plansearch.runs.run import Run

CHECK_ADVICE = " `plansearch check` tests that."


@frozen(kw_only=True)
class Method(ABC):
    """A way to search, ready to run: a built-in strategy, or a user's one wrapped."""

    name: str
    summary: str
    guarantee: str = "a plan, if one exists"
    informed: bool = True  # whether it uses a heuristic
    built_in: bool = True  # false if a user's code sees the states
    hasty: bool = False  # whether it wants any plan soon: see `PackedDomain.hasty_space` and `shorten`

    @abstractmethod
    def execute(self, run: Run, heuristics: Sequence[Heuristic]) -> Status:
        """Search the run's space. Limits and Ctrl-C end this with an exception."""

    def default_heuristics(self, domain: object) -> Sequence[Heuristic]:
        """What to use when the user names no heuristic."""
        return [resolve_heuristic(domain)]


@frozen
class Setup:
    """A strategy with its heuristics. A domain's attribute `fast` is one.

    If those heuristics ignore costs, `improving` names others, by which "anytime" looks for cheaper plans.
    """

    strategy: Method
    heuristics: Sequence[HeuristicChoice | None]
    improving: Sequence[HeuristicChoice] = ()


def explain_unproved(run: Run, heuristic: Heuristic) -> None:
    """Say why an optimal strategy does not call its plan optimal."""
    if heuristic.built_in:
        run.notes.append(f"Not proved optimal: {heuristic.name} is not admissible.")
    elif not run.notes:
        run.notes.append(
            f"Not proved optimal: {heuristic.name} is not known to be admissible. "
            f"If it is, mark it with the decorator `@plansearch.admissible`.{CHECK_ADVICE}"
        )
