"""The parts of a result that come from the limits and the counts of a call."""

from typing import Any

from plansearch.engine.limits.budget import MEGABYTE, Budget, LimitReached
from plansearch.engine.loops.loop import Statistics
from plansearch.result import Result, Stats, Status
from plansearch.runs.options import Options
from plansearch.wording import number

STOPS = (LimitReached, MemoryError, KeyboardInterrupt)


def stop_of(error: BaseException, budget: Budget) -> Status:
    """How one of `STOPS` ends a call. A call inside another raises again what is meant for the outer one."""
    if isinstance(error, LimitReached):
        if budget.is_outer_limit(error):
            raise error
        return Status(error.status)
    if budget.outer is not None:
        raise error
    return Status.MEMORY_LIMIT if isinstance(error, MemoryError) else Status.INTERRUPTED


def limit_note(limit: Status, options: Options, budget: Budget, *, has_plan: bool = False) -> str:
    """The sentence that names the limit which ended a search."""
    if limit is Status.INCOMPLETE:
        count = options.max_expansions
        name = "limit" if count is None else f"limit of {count:,} expansion{'' if count == 1 else 's'}"
    elif limit is Status.TIME_LIMIT:
        name = "time limit" if options.time_limit is None else f"time limit of {number(options.time_limit)} s"
    else:
        is_known = 0 < budget.max_bytes < float("inf")
        name = f"memory limit of {budget.max_bytes / MEGABYTE:,.0f} MB" if is_known else "memory limit"
    return f"The {name} ended the search{' for a better plan' if has_plan else ''}."


def stats_of(counts: Statistics, stored: int, setup_seconds: float | None, budget: Budget) -> Stats:
    """With `setup_seconds` None, all the time so far was set-up."""
    elapsed = budget.elapsed()
    setup = elapsed if setup_seconds is None else setup_seconds
    times = int(1e6 * setup) / 1e6, int(1e6 * (elapsed - setup)) / 1e6  # `round` would be a tenth of a small query
    peak = int(10 * budget.peak_megabytes()) / 10
    return Stats(counts.expanded, counts.generated, counts.reopened, counts.evaluated, stored, *times, peak)


def unread(stop: Status | None, options: Options, budget: Budget) -> Result[Any, Any]:
    """The result of a call that has not yet read its problem."""
    notes = () if stop in (None, Status.INTERRUPTED) else (limit_note(Status(stop), options, budget),)
    stats = stats_of(Statistics(), 0, None, budget)
    return Result(stop or Status.INCOMPLETE, None, None, None, False, 0, stats, "", None, notes)
