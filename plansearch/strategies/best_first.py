"""The best-first strategies. Each is a frontier and a few switches on one loop."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Literal

from attrs import evolve, frozen

from plansearch.engine.containers.frontier import Alternation, Beam, Frontier, Ranked, Stack
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.loops.batched import BatchedLoop
from plansearch.engine.loops.best_first import BestFirstLoop, DeferredLoop, TwoStageLoop
from plansearch.problems.heuristics import BLIND, Heuristic, first_that_applies
from plansearch.problems.traits import Traits
from plansearch.runs.query import Query
from plansearch.runs.race import Turns, meter, paced
from plansearch.strategies.base import Method, explain_unproved

DEFAULT_WEIGHT = 2.0
DEFAULT_WIDTH = 1000
PREFERRED_BOOST = 1000
TINY = 8  # expansions
NO_BOUND = evolve(BLIND, summary="no bound on the rewards to come")  # unlike `BLIND`, it must be evaluated


@frozen(kw_only=True)
class BestFirst(Method):
    """Best-first search in the order of `frontier(nodes)`."""

    frontier: Callable[[Nodes], Frontier]
    reopen: bool = False
    deferred: bool = False  # whether it puts off evaluation, as pays where that is expensive
    optimal_if: Literal["admissible", "uniform costs", "never"] = "never"
    within_factor: float = inf  # of the optimum, with an admissible heuristic
    two_stage: bool = False  # whether it ranks by g + h, and so can put off heuristics that have a cheap bound

    def turns(self, query: Query, heuristics: Sequence[Heuristic]) -> Turns:
        if query.incumbent.objective.has_rewards and self.optimal_if == "admissible":
            heuristics = [NO_BOUND if each is BLIND else each for each in heuristics]
        is_improver, cost_bound = query.incumbent.plan is not None, query.incumbent.cost_bound
        if work := query.setup_work(heuristics):
            yield work  # in advance, so that others have their share of that time
        loop = self.loop(query, heuristics)
        loop.cost_bound, work = cost_bound, 0
        # Counting the work would take a tenth of a tiny search. But beside others, no turn may be long unawares.
        if is_improver or loop.advance(TINY):
            # One that can prove nothing ends at its own first plan: to beat another's, it might search for ever.
            competes = is_improver or loop.proves_bounds
            work = yield from paced(query, loop, meter(query, loop, heuristics), competes=competes)
        is_uniform = self.optimal_if == "uniform costs" and loop.has_uniform_costs() and loop.nodes.floor == 0
        optimal = loop.proves_bounds or is_uniform
        if loop.goal >= 0 and self.within_factor < inf and all(each.admissible for each in heuristics):
            loop.statistics.lower_bound = max(loop.statistics.lower_bound, loop.nodes.g(loop.goal) / self.within_factor)
        query.conclude(loop, heuristics, optimal=optimal)
        if not self.informed and query.options.heuristic is not None and not query.heuristics:
            query.incumbent.notes.append(f"{self.name} uses no heuristic.")
        if self.optimal_if == "admissible" and not optimal and not query.incumbent.is_optimal:
            explain_unproved(query, heuristics[0])
        yield work

    def default_heuristics(self, traits: Traits) -> Sequence[Heuristic]:
        """A domain may have an `a_star_heuristic`, which pays only when evaluated in two stages."""
        return [
            first_that_applies(
                traits, [traits.a_star_heuristic if self.two_stage else None, *traits.default_heuristics]
            )
        ]

    def loop(self, query: Query, heuristics: Sequence[Heuristic]) -> BestFirstLoop:
        """A loop that has not started, for plans cheaper than the incumbent."""
        two_stage, admissible = self.two_stage and query.watcher is None, self.optimal_if == "admissible"
        kind = None
        for heuristic in heuristics:
            two_stage, admissible = two_stage and heuristic.two_stage, admissible and heuristic.admissible
            if heuristic.batched and not self.deferred:
                kind = BatchedLoop
        loop = self.loop_on(query, query.nodes(heuristics), TwoStageLoop if two_stage else kind)
        loop.proves_bounds = admissible
        return loop

    def loop_on(self, query: Query, nodes: Nodes, kind: type[BestFirstLoop] | None = None) -> BestFirstLoop:
        """Such a loop on an empty node table that the caller has. It proves no bounds."""
        kind = kind or (DeferredLoop if self.deferred else BestFirstLoop)
        loop = kind(query.space, nodes, query.statistics, self.frontier(nodes))
        # Under `max_cost` the first path to a state may be too dear where a later one is not.
        loop.reopen = self.reopen or query.options.max_cost is not None
        query.attach_pruning(loop)
        return query.attach(loop, optimal=self.optimal_if != "never")


def alternating(nodes: Nodes, g_weight: float, h_weight: float) -> Frontier:
    """For each evaluator, one queue of all edges and one of the preferred ones, taking turns."""

    def queues() -> list[Frontier]:
        return [Ranked(nodes, g_weight, h_weight, key, key) for key in range(max(nodes.width, 1))]

    return Alternation(nodes, queues(), queues(), PREFERRED_BOOST)


BREADTH_FIRST = BestFirst(
    name="bf",
    aliases=("bfs",),
    summary="breadth first: the oldest node",
    guarantee="optimal where all actions cost the same",
    frontier=lambda nodes: Ranked(nodes, 0, 0),
    informed=False,
    optimal_if="uniform costs",
)
DEPTH_FIRST = BestFirst(
    name="df",
    aliases=("dfs",),
    summary="depth first: the newest node",
    guarantee="a plan, if one exists and the space is finite",
    frontier=lambda nodes: Stack(),
    informed=False,
)
UNIFORM_COST = BestFirst(
    name="uc",
    aliases=("ucs", "dijkstra"),
    takes_rewards=False,
    summary="uniform cost: lowest g",
    guarantee="optimal",
    frontier=lambda nodes: Ranked(nodes, 1, 0),
    informed=False,
    reopen=True,
    optimal_if="admissible",
)
GREEDY = BestFirst(
    name="gbf", aliases=("greedy",), summary="greedy best first: lowest h", frontier=lambda nodes: Ranked(nodes, 0, 1)
)
LAZY = BestFirst(
    name="lazy",
    summary="greedy, with deferred evaluation and preferred actions",
    frontier=lambda nodes: alternating(nodes, 0, 1),
    deferred=True,
)
A_STAR = BestFirst(
    name="a*",
    aliases=("astar",),
    summary="lowest g + h, then lowest h",
    guarantee="optimal with an admissible heuristic",
    frontier=lambda nodes: Ranked(nodes, 1, 1),
    reopen=True,
    optimal_if="admissible",
    two_stage=True,
)


def weighted_a_star(weight: float, *, deferred: bool = False, reopen: bool = True) -> BestFirst:
    """A* on g + weight * h (Pohl 1970)."""
    return BestFirst(
        name="wastar",
        summary="lowest g + weight * h",
        guarantee="at most weight times the optimum with an admissible heuristic",
        frontier=lambda nodes: alternating(nodes, 1, weight) if deferred else Ranked(nodes, 1, weight),
        reopen=reopen,
        deferred=deferred,
        takes_rewards=False,
        options={"weight": weighted_a_star},
        within_factor=weight if reopen and not deferred else inf,
        optimal_if="admissible" if weight == 1 and reopen and not deferred else "never",
    )


def beam(width: int) -> BestFirst:
    """Beam search that keeps `width` nodes of each depth."""
    return BestFirst(
        name="beam",
        summary="depth by depth, keeping the width nodes of lowest g + h",
        guarantee="none: it may give up",
        frontier=lambda nodes: Beam(nodes, min(width, 2**31)),
        options={"width": beam},
    )


STRATEGIES = (
    BREADTH_FIRST,
    DEPTH_FIRST,
    UNIFORM_COST,
    GREEDY,
    LAZY,
    A_STAR,
    weighted_a_star(DEFAULT_WEIGHT),
    beam(DEFAULT_WIDTH),
)
