"""A result in words."""

from typing import Any, Protocol

from plansearch.result import Result, Stats, Status
from plansearch.scene import Spatial, describe
from plansearch.view.columns import width
from plansearch.wording import number, plain

ENDINGS = {
    Status.UNSOLVABLE: "Unsolvable: there is no plan.",
    Status.INCOMPLETE: "Incomplete: the search found no plan, but there may be one.",
    Status.MEMORY_LIMIT: "Stopped at the memory limit.",
    Status.TIME_LIMIT: "Stopped at the time limit.",
    Status.INTERRUPTED: "Interrupted.",
}


class Finished(Protocol):
    """A result or a policy."""

    @property
    def status(self) -> Status: ...
    @property
    def stats(self) -> Stats: ...
    @property
    def method(self) -> str: ...
    @property
    def notes(self) -> tuple[str, ...]: ...


def verdict(result: Result[Any, Any]) -> str:
    """One line: how the search ended and what it proved."""
    if result.cost is None:
        return ENDINGS[result.status] + _bound(result)
    opening = "Solved" if result.status is Status.SOLVED else f"{stopped(result.status)}, with a plan"
    claim = "optimal" if result.optimal else "not proved optimal"
    return f"{opening}: {worth(result.cost, result.metric, result.maximize)}, {claim}.{_bound(result)}"


def stopped(status: Status) -> str:
    """How a limit or Ctrl-C ended a search that has found something."""
    return "Stopped at the limit" if status is Status.INCOMPLETE else ENDINGS[status].removesuffix(".")


def worth(cost: float, metric: float | None, maximize: bool) -> str:
    """A plan's cost, and its metric if that is another number; or its reward."""
    if metric is None and maximize:
        return f"reward {number(-cost)}"
    return f"cost {number(cost)}" + ("" if metric in (None, cost) else f", metric {number(metric or 0)}")


def percent(gap: float) -> str:
    """Only a gap of 0 reads as 0%."""
    return f"{gap:.0%}" if gap >= 0.1 else f"{100 * gap:.2g}%"


def has_bound(result: Result[Any, Any]) -> bool:
    """Whether the bound says more than that costs are not negative, and more than the value does."""
    return result.bound not in (None, result.value) and bool(result.bound or result.maximize or result.metric)


def _bound(result: Result[Any, Any]) -> str:
    if result.bound is None or not has_bound(result):
        return ""
    is_cost = not result.maximize and result.bound == result.lower_bound and result.value == result.cost
    beyond = "costs less than" if is_cost else f"has a value {'above' if result.maximize else 'below'}"
    gap = "" if result.gap is None else f" (gap {percent(result.gap)})"
    return f" No plan {beyond} {number(result.bound)}{gap}."


def plan_lines(result: Result[Any, Any]) -> list[str]:
    """The numbered steps. On a map or a track, each shows where it leads."""
    if not result.actions or not result.states:
        return []
    actions = [plain(action) for action in result.actions]
    if isinstance(result.domain, Spatial):
        widest = max(map(width, actions))
        places = [plain(describe(result.domain, state)) for state in result.states[1:]]
        actions = [
            f"{action}{' ' * (widest - width(action))}  -> {place}"
            for action, place in zip(actions, places, strict=True)
        ]
    # A later step shows what such an action did, as a walk shows the heading after free turns.
    unlisted, last = getattr(result.domain, "unlisted_actions", ()), len(actions)
    steps = enumerate(zip(result.actions, actions, strict=True), 1)
    return [f"{step:4}  {line}" for step, (action, line) in steps if step == last or action not in unlisted]


def report(result: Finished, *lines: str) -> str:
    """The lines, then the notes, and last the method and what it took."""
    seconds = result.stats.setup_seconds + result.stats.search_seconds
    effort = f"{plain(result.method) or 'Reading'}: {result.stats.expanded:,} expanded in {seconds:.3f} s."
    return "\n".join([*lines, *map(plain, result.notes), effort])


def statistics(result: Finished) -> str:
    """All the counts: trace level 1."""
    stats = result.stats
    return (
        f"{result.status}: expanded {stats.expanded:,}, generated {stats.generated:,}, "
        f"reopened {stats.reopened:,}, evaluated {stats.evaluated:,}, stored {stats.stored:,}; "
        f"set-up {stats.setup_seconds:.3f} s, search {stats.search_seconds:.3f} s, "
        f"peak memory {stats.peak_memory_mb:.0f} MB"
    )
