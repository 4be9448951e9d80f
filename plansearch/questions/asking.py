"""What the questions share. Unlike `search`, they have no partial answer to give, so a limit raises."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from plansearch.engine import costs
from plansearch.engine.containers.graph import Graph
from plansearch.engine.limits.budget import Budget
from plansearch.engine.loops.exhaustive import RecordingLoop
from plansearch.errors import DomainError, InputError
from plansearch.problems.heuristics import Heuristic, HeuristicChoice, resolve_heuristic
from plansearch.problems.rules import Path, Preserve, Rules
from plansearch.problems.traits import Traits
from plansearch.problems.uncertain import require_certain
from plansearch.result import Result
from plansearch.runs.options import Options
from plansearch.runs.prepared import Prepared
from plansearch.runs.query import Query
from plansearch.strategies.base import admissible_or_blind


def open_query(traits: Traits, options: Options, budget: Budget, heuristics: Sequence[Heuristic] = ()) -> Query:
    _require_plain_costs(traits.rules)
    query = Query(traits, options, budget, "a*" if heuristics else "uc", heuristics)
    query.prepare(Prepared(), Preserve.EVERY_PLAN if heuristics else Preserve.STATES)
    return query


def open_for_plans(
    domain: Any, start: Any, goal: Any, heuristic: HeuristicChoice | None, options: Options, budget: Budget
) -> tuple[Query, Heuristic]:
    require_certain(domain)
    traits = Traits(domain).for_every_plan().with_ends(start, goal)
    chosen = resolve_heuristic(traits, heuristic)
    return open_query(traits, options, budget, [chosen]), chosen


def find_first_plan(query: Query, heuristic: Heuristic) -> RecordingLoop:
    """Search until the query's incumbent is a cheapest plan, if there is one. The loop can go on from there."""
    rules, incumbent = query.traits.rules, query.incumbent
    _require_plain_costs(rules)
    if rules.objective.value_at is None or rules.claims.why_not_unsolvable:
        raise InputError("plans can be listed only where they are ranked by a sum of costs")
    heuristic = admissible_or_blind(query, heuristic)
    loop = query.attach(RecordingLoop(query.space, query.nodes([heuristic]), query.statistics), optimal=False)
    loop.run()
    if loop.goal < 0 and loop.graph.has_priced_out:  # the loop has not tried those edges, so it has no proof
        query.conclude_without_plan(min(loop.least_pruned, costs.MAX_COST))
    else:
        query.conclude(loop, [heuristic], optimal=True)
    if incumbent.plan is None:
        query.account_for_failure()
    elif not incumbent.is_optimal:
        raise DomainError(incumbent.notes[-1].removesuffix("."))
    return loop


def _require_plain_costs(rules: Rules) -> None:
    require_certain(rules.domain)
    if rules.objective.has_rewards:
        raise InputError("lists of plans and tables of costs cannot handle rewards; ask for the best plan alone")
    if rules.claims.why_not_mapped:
        raise InputError(rules.claims.why_not_mapped)


def require_unchanged(cost: float, when_searched: float) -> None:
    """Plans are labelled only when they are asked for, and by then the domain may have other costs."""
    if costs.differ(float(cost), when_searched):
        raise DomainError("the domain's costs have changed since it was searched; ask again")


class PlanReader:
    """Makes results of paths in a graph. Each edge is labelled once, however many plans take it."""

    def __init__(self, query: Query, graph: Graph) -> None:
        self._rules, self._preserve, self._graph = query.traits.rules, query.preserve, graph
        self._start = graph.space.start()
        self._labels: dict[int, tuple[Any, Any]] = {}

    def label(self, edge: int) -> tuple[Any, Any]:
        """An edge's action and cost, as users see them."""
        if edge not in self._labels:
            space, source, action = self._graph.space, self._graph.source.items[edge], self._graph.action.items[edge]
            self._labels[edge] = space.label(source, action, space.result(source, action))
            require_unchanged(self._labels[edge][1], self._graph.cost.items[edge])
        return self._labels[edge]

    def result(self, edges: list[int], best: Result[Any, Any], *, optimal: bool) -> Result[Any, Any]:
        """`best`, with the plan along these edges in place of its own."""
        targets, actions, labels = self._graph.target.items, self._graph.action.items, list(map(self.label, edges))
        states, steps = [self._start, *[targets[edge] for edge in edges]], [actions[edge] for edge in edges]
        del targets, actions  # a kept view would block the graph's growth
        path = Path(self._graph.space, states, steps, ([name for name, _ in labels], [cost for _, cost in labels]))
        plan = self._rules.finish(path, self._preserve)
        self._rules.verify(plan)
        parts: dict[str, Any] = {
            "cost": plan.cost,
            "actions": plan.actions,
            "states": plan.states,
            "metric": plan.metric,
        }
        return evolve(best, **parts, value=self._rules.objective.value(plan), optimal=optimal)
