"""The best-first strategies. Each is a frontier and a few switches on one loop."""

from collections.abc import Callable, Sequence
from typing import Literal

from attrs import frozen

from plansearch.engine.containers.frontier import Alternation, Beam, Frontier, Ranked, Stack
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.loops.best_first import BestFirstLoop, DeferredLoop, TwoStageLoop
from plansearch.problems.heuristics import Heuristic, resolve_heuristic
from plansearch.result import Status
from plansearch.runs.run import Run
from plansearch.strategies.base import Method, Setup, explain_unproved

PREFERRED_BOOST = 1000


@frozen(kw_only=True)
class BestFirst(Method):
    """Best-first search in the order of `frontier(nodes)`."""

    frontier: Callable[[Nodes], Frontier]
    reopen: bool = False
    deferred: bool = False
    optimal_if: Literal["admissible", "uniform costs", "never"] = "never"

    def execute(self, run: Run, heuristics: Sequence[Heuristic]) -> Status:
        loop = self.loop(run, heuristics)
        loop.run()
        optimal = loop.proves_bounds or (self.optimal_if == "uniform costs" and loop.has_uniform_costs())
        status = run.conclude(loop, heuristics, optimal=optimal)
        if status is Status.SOLVED and self.optimal_if == "admissible" and not optimal:
            explain_unproved(run, heuristics[0])
        return status

    def default_heuristics(self, domain: object) -> Sequence[Heuristic]:
        """A domain may have an `a_star_heuristic` that suits A* alone."""
        return [resolve_heuristic(domain, getattr(domain, "a_star_heuristic", None) if self is A_STAR else None)]

    def loop(self, run: Run, heuristics: Sequence[Heuristic]) -> BestFirstLoop:
        """A loop that has not started, for plans cheaper than the run's best."""
        two_stage = self is A_STAR and not run.is_watched and all(each.two_stage for each in heuristics)
        loop = self.loop_on(run, run.nodes(heuristics), two_stage=two_stage)
        loop.proves_bounds = self.optimal_if == "admissible" and all(each.admissible for each in heuristics)
        return loop

    def loop_on(self, run: Run, nodes: Nodes, *, two_stage: bool = False) -> BestFirstLoop:
        """Such a loop on an empty node table that the caller has. It proves no bounds."""
        kind = TwoStageLoop if two_stage else DeferredLoop if self.deferred else BestFirstLoop
        loop = kind(run.space, nodes, run.statistics, self.frontier(nodes))
        loop.reopen = self.reopen
        loop.cost_bound = run.cost_bound
        return run.attach(loop, optimal=self.optimal_if != "never")


def alternating(nodes: Nodes, g_weight: float, h_weight: float) -> Frontier:
    """For each evaluator, one queue of all edges and one of the preferred ones, taking turns."""

    def queues() -> list[Frontier]:
        return [Ranked(nodes, g_weight, h_weight, key, key) for key in range(max(nodes.width, 1))]

    return Alternation(nodes, queues(), queues(), PREFERRED_BOOST)


BREADTH_FIRST = BestFirst(
    name="bf",
    summary="breadth first: the oldest node",
    guarantee="optimal where all actions cost the same",
    frontier=lambda nodes: Ranked(nodes, 0, 0),
    informed=False,
    optimal_if="uniform costs",
)
DEPTH_FIRST = BestFirst(
    name="df",
    summary="depth first: the newest node",
    guarantee="a plan, if one exists and the space is finite",
    frontier=lambda nodes: Stack(),
    informed=False,
)
UNIFORM_COST = BestFirst(
    name="uc",
    summary="uniform cost: lowest g",
    guarantee="optimal",
    frontier=lambda nodes: Ranked(nodes, 1, 0),
    informed=False,
    reopen=True,
    optimal_if="admissible",
)
GREEDY = BestFirst(name="gbf", summary="greedy best first: lowest h", frontier=lambda nodes: Ranked(nodes, 0, 1))
LAZY = BestFirst(
    name="lazy",
    summary="greedy, with deferred evaluation and preferred actions",
    frontier=lambda nodes: alternating(nodes, 0, 1),
    deferred=True,
)
A_STAR = BestFirst(
    name="a*",
    summary="lowest g + h, then lowest h (also astar)",
    guarantee="optimal with an admissible heuristic",
    frontier=lambda nodes: Ranked(nodes, 1, 1),
    reopen=True,
    optimal_if="admissible",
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
        optimal_if="admissible" if weight == 1 and reopen and not deferred else "never",
    )


def beam(width: int) -> BestFirst:
    """Beam search that keeps `width` nodes of each depth."""
    return BestFirst(
        name="beam",
        summary="depth by depth, keeping the width nodes of lowest g + h",
        guarantee="none: it may give up",
        frontier=lambda nodes: Beam(nodes, Ranked(nodes, 1, 1), min(width, 2**31)),
    )


def fast_setup(domain: object) -> Setup:
    """The domain's best way to any good plan: by default, greedy search with its own heuristic."""
    setup = getattr(domain, "fast", None)
    return setup if isinstance(setup, Setup) else Setup(GREEDY, [None])
