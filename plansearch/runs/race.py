"""Searches that take turns in one thread.

An entrant's search is a generator. Each time that it is resumed it does a little, tells the incumbent what it has found
or proved, and yields the work that this took. Work is counted, in steps of about a nanosecond, and never timed, so a
run repeats exactly. A race is such a generator too, and so can enter another.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial

from plansearch.engine.limits import budget, memory
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.problems.heuristics import Heuristic
from plansearch.runs.query import Query
from plansearch.user_code.blame import is_blamed_on_user

Turns = Iterator[float]
TURN, TURN_SHARE = 2_000_000, 0.005
MAX_GROWTH = 16  # of the expansions in a turn
SECONDS_PER_READING = 0.01
CROWDED = 0.8  # of the memory limit: below this, no entrant has to make room


class Entrant:
    """A search in a race. The one with the earliest `clock` goes next, so a start above 0 makes it join late.

    The race ends with one that `is_decisive`. `free` lets go of what the search holds outside its generator.
    """

    def __init__(
        self,
        turns: Turns,
        handicap: float = 1.0,
        clock: float = 0.0,
        is_decisive: bool = False,
        free: Callable[[], object] = lambda: None,
    ) -> None:
        self.turns, self.clock, self.is_decisive, self.free = turns, clock, is_decisive, free
        self.handicap = handicap  # what a step of its work adds to its clock
        self.work = 0.0


def race(
    entrants: list[Entrant], review: Callable[[], None] = lambda: None, *, apart: bool = False
) -> Generator[float, None, Entrant | None]:
    """Take turns, until a decisive entrant ends, which is returned, or all have.

    `review` runs before each turn, and may set new handicaps. Entrants that are `apart` share no space, so one can
    leave for lack of memory while the others go on. Near the limit the one with the worst handicap leaves, before the
    limit can strike the leader.
    """
    crowded, shortage = None, None
    try:
        while entrants:
            review()
            entrant, work = next_of(entrants), None
            share = _share_of_memory() if apart and len(entrants) > 1 else 0.0
            crowded = crowded or max(CROWDED, (1 + share) / 2)  # freed memory may stay with the process
            if is_short := share > crowded:
                entrant = max(filter(partial(_can_leave, entrants), entrants), key=lambda each: each.handicap)
                shortage = budget.current(), ""
            else:
                try:
                    work = next(entrant.turns, None)
                except LimitReached as limit:
                    if not (apart and limit.status == "memory-limit" and _can_leave(entrants, entrant)):
                        raise
                    is_short, shortage = True, (limit.owner, limit.name)  # its traceback would hold the entrant
            if work is None:
                entrants.remove(entrant)
                entrant.turns = iter(())
                if is_short:
                    crowded, free, entrant = None, entrant.free, Entrant(iter(()))  # nothing may hold the one that left
                    free()
                elif entrant.is_decisive:
                    return entrant
            entrant.work += work or 0
            entrant.clock += entrant.handicap * (work or 0)
            yield work or 0
        if shortage is not None:
            raise LimitReached("memory-limit", *shortage)
        return None
    finally:
        for each in entrants:
            each.turns = iter(())  # a generator may refer to its entrant, and the collector may not come soon


def next_of(entrants: Sequence[Entrant]) -> Entrant:
    return min(entrants, key=lambda each: each.clock)


def run(turns: Turns) -> None:
    """Take all these turns."""
    try:
        for _ in turns:
            pass
    except RuntimeError as error:
        if isinstance(error.__cause__, StopIteration) and is_blamed_on_user(error.__cause__):
            raise error.__cause__ from None  # a generator of ours has wrapped it
        raise


def paced(
    query: Query, loop: BestFirstLoop, work_so_far: Callable[[], float], *, competes: bool = True
) -> Generator[float, None, float]:
    """Advance a loop in turns, until it ends. If it `competes`, it looks only for what beats the latest incumbent.

    Returns the work of the last turn, so that the outcome can be reported before another entrant runs.
    """
    expansions, total = 1, 0.0
    while True:
        if competes:
            loop.cost_bound = query.incumbent.cost_bound
        before = work_so_far()
        try:
            if not loop.advance(expansions):
                return work_so_far() - before
        finally:
            query.count_states(loop.space)
        total += (work := work_so_far() - before)
        yield work
        expansions = max(1, int(expansions * min(MAX_GROWTH, turn_after(total) / max(work, 1))))


def turn_after(work: float) -> float:
    """Turns grow with a search, since each change of turn empties the processor's caches."""
    return max(TURN, TURN_SHARE * work)


def meter(query: Query, loop: BestFirstLoop, heuristics: Sequence[Heuristic]) -> Callable[[], float]:
    """The work of a loop that does no more than generate and evaluate states. Only differences mean anything."""
    counts, per_step = query.statistics, loop.space.work_per_step()
    per_estimate = sum([heuristic.work(loop.space) for heuristic in heuristics])
    extra = loop.space.extra_work
    return lambda: per_step * (counts.expanded + counts.generated) + per_estimate * counts.evaluated + extra()


def within(max_work: float, turns: Turns) -> Turns:
    """Those turns, until that much work is done."""
    for work in turns:
        yield work
        if (max_work := max_work - work) <= 0:
            return


def _can_leave(entrants: Sequence[Entrant], entrant: Entrant) -> bool:
    """Whether another could take its place."""
    return any(each is not entrant and each.is_decisive >= entrant.is_decisive for each in entrants)


def _share_of_memory() -> float:
    """What the process holds, as a share of the tightest limit."""
    held, share, limits = memory.recently_resident(SECONDS_PER_READING), 0.0, budget.current()
    while limits is not None:
        share = max(share, held / limits.max_bytes)
        limits = limits.outer
    return share
