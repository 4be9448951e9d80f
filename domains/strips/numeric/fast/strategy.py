"""Greedy searches that take turns.

One follows relaxed plans, and looks ahead along them. The other sees only how far the goal is, and so is many times
faster for each state; novelty and jumps carry it past the steps that first lead away from the goal. Neither drops a
state that may lead to a goal, so whichever runs out of states has proved that there is no plan. Where a
vehicle can be stranded, the first is also run on a task that keeps reserves, which proves nothing.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import inf
from typing import cast

from attrs import frozen

from plansearch.engine.containers.frontier import Alternation, Frontier, Ranked
from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.rules import Path, Preserve
from plansearch.runs.query import Query
from plansearch.runs.race import Entrant, Turns, paced, race
from plansearch.strategies import LAZY, Setup
from plansearch.strategies.base import Method
from plansearch.strategies.improvers import nearby, restarting_lazily

from ...fast.novelty import NovelFirst
from ...fast.strategy import BOOST, MAX_CREDIT
from ...heuristics.numeric import PLAN_LENGTH
from ...heuristics.numeric.distance import GoalDistance
from ...heuristics.numeric.relaxed import NumericRelaxation
from ...heuristics.relaxation.ff import FF
from ...spaces.numeric.progression import NumericSpace
from .lookahead import LookaheadLoop
from .macros import MacroSpace
from .novelty import MagnitudeNovelty
from .reserves import cautious

HEAD_START = 20_000_000  # the work that the first search does alone, in which it solves most tasks
RESERVES_WORK = 30_000  # to set up an operator of the search with reserves
Report = Callable[[Path | None], object]


def first_path(query: Query, space: NumericSpace, plan: FF, report: Report) -> Turns:
    """Their race on any space. It ends with a report of a path, or of None if there is none."""
    guided = Entrant(_guided(query, space, plan, report), is_decisive=True)
    exploring = Entrant(_exploring(query, space, report), clock=HEAD_START, is_decisive=True)
    found, delay = list[Path](), HEAD_START + RESERVES_WORK * len(space.task.operators)
    for work in race([guided, exploring, Entrant(_with_reserves(query, space, found), clock=delay)]):
        if found:
            report(found[0])
            return
        yield work


def _with_reserves(query: Query, space: NumericSpace, found: list[Path]) -> Turns:
    def take(path: Path | None) -> None:
        if path is not None:  # In the true space, a refill that only kept a reserve can be dropped.
            found.append(path_of(space, path.actions))

    if (task := cautious(space.task)) is not None:
        stricter = NumericSpace(task)
        yield from _guided(query, stricter, FF(stricter, NumericRelaxation(stricter, step_cost=1)), take)


def _guided(query: Query, space: NumericSpace, plan: FF, report: Report) -> Turns:
    nodes = Nodes([TrustedEvaluator(plan, admissible=False, safe=True)])

    def queues() -> list[Frontier]:
        return [Ranked(nodes, 0, 1), NovelFirst(MagnitudeNovelty(space), nodes)]

    # Where numbers grow without end, a greedy queue may never come back. The breadth-first one does.
    frontier = Alternation(nodes, [*queues(), Ranked(nodes, 0, 0)], queues(), BOOST, MAX_CREDIT)
    loop = LookaheadLoop(MacroSpace(space, jumps=False), nodes, query.statistics, frontier, plan.exploration)
    yield from _search(query, loop, loop.work, report)


def _exploring(query: Query, space: NumericSpace, report: Report) -> Turns:
    nodes = Nodes([TrustedEvaluator(GoalDistance(space), admissible=False, safe=True)])
    macros, novelty = MacroSpace(space, jumps=True), MagnitudeNovelty(space)

    def work() -> float:
        stepping, evaluating = macros.work * space.step_work, 3 * nodes.size * space.step_work
        return stepping + evaluating + 2 * novelty.work

    yield from _search(query, BestFirstLoop(macros, nodes, query.statistics, NovelFirst(novelty, nodes)), work, report)


def _search(query: Query, loop: BestFirstLoop, work: Callable[[], float], report: Report) -> Turns:
    macros, loop.reopen = cast(MacroSpace, loop.space), False
    yield from paced(query, loop, lambda: work() + macros.inner.boxing_work())
    report(None if loop.goal < 0 else _single_steps(macros, *loop.nodes.path_to(loop.goal)))


def _single_steps(macros: MacroSpace, states: list[int], actions: list[int]) -> Path:
    steps = [step for state, action in zip(states, actions, strict=False) for step in macros.operators(state, action)]
    return path_of(macros.inner, steps)


def path_of(space: NumericSpace, operators: list[int]) -> Path:
    return Path(space, list(accumulate(operators, space.result, initial=space.start())), operators)


@frozen(kw_only=True)
class GreedySearches(Method):
    """The race. Macros hide their steps and costs, so with an observer or `max_cost` it is plain lazy search."""

    def turns(self, query: Query, heuristics: Sequence[Heuristic]) -> Turns:
        is_plain = query.watcher is not None or query.options.max_cost is not None or len(heuristics) != 1
        plan = None if is_plain else query.evaluator(heuristics[0]).evaluator
        if not isinstance(plan, FF):
            return LAZY.turns(query, heuristics)

        def report(path: Path | None) -> None:
            if path is None:
                query.incumbent.raise_bound(inf)
            else:
                query.offer(path)

        return first_path(query, cast(NumericSpace, query.space), plan, report)


LOOKAHEAD = GreedySearches(
    name="lookahead",
    summary="as lazy, with walks along relaxed plans, in turns with a search by novelty",
    preserves=Preserve.SOME_PLAN,
)
FAST = Setup(LOOKAHEAD, [PLAN_LENGTH], improving=["hff"], improvers=[restarting_lazily, nearby])
