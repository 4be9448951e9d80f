"""Counting the paths of a graph that visit no state twice, without listing them.

Between the strongly connected components that is a sum. Cheapest paths go round in a circle only by steps that
cost nothing, and such a component is walked through with the set of states visited. No better way is known
(Valiant 1979), so a large tangle of free steps takes long.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from plansearch.engine.limits import budget

Edges = Mapping[int, Sequence[tuple[int, int]]]
"""For each state, the number and the target of each edge out of it."""


def count_paths(edges: Edges, start: int, goals: Collection[int]) -> tuple[int, set[int]]:
    """How many paths lead to a goal, and the edges that some take. Each state must lie between start and goal."""
    ways, used = Counter({start: 1}), set[int]()
    for component in _components(edges, start):
        budget.tick()
        inside = component if len(component) > 1 else ()
        if inside:
            _cross(edges, inside, ways, used)
        for state in component:
            for edge, target in edges.get(state, ()):
                if target not in inside:
                    ways[target] += ways[state]
                    used.add(edge)
    return sum(ways[goal] for goal in goals), used


def _components(edges: Edges, start: int) -> Iterable[Collection[int]]:
    """The strongly connected ones, each after all that lead to it."""
    arriving = Counter([target for out in edges.values() for _, target in out])
    order = [] if arriving[start] else [start]
    for state in order:  # it grows on the way
        for _, target in edges.get(state, ()):
            arriving[target] -= 1
            if not arriving[target]:
                order.append(target)
    if not any(arriving.values()):
        return ((state,) for state in order)
    import networkx as nx

    graph = nx.DiGraph([(state, target) for state, out in edges.items() for _, target in out])
    condensed = nx.condensation(graph)
    return [condensed.nodes[number]["members"] for number in nx.topological_sort(condensed)]


def _cross(edges: Edges, component: Collection[int], ways: Counter[int], used: set[int]) -> None:
    """Turn the ways that enter the component at each state into the ways that are at it, and note their edges."""
    bits = {state: 1 << place for place, state in enumerate(component)}
    exits = {state for state in component if any(target not in bits for _, target in edges[state])}
    layer = {(state, bit): ways.pop(state) for state, bit in bits.items() if state in ways}
    steps = []
    while layer:
        following: dict[tuple[int, int], int] = defaultdict(int)
        for (state, visited), number in layer.items():
            budget.tick()
            ways[state] += number
            for edge, target in edges[state]:
                if target in bits and not visited & bits[target]:
                    following[target, visited | bits[target]] += number
                    steps.append((state, visited, edge, target))
        layer = following
    leads_out = set()
    for state, visited, edge, target in reversed(steps):
        budget.tick()
        if target in exits or (target, visited | bits[target]) in leads_out:
            leads_out.add((state, visited))
            used.add(edge)
