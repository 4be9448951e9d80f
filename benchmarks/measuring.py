"""What the benchmark scripts share."""

import time
from heapq import heappop, heappush
from itertools import count
from math import inf


def side_by_side(*contenders, rounds=3, clock=time.perf_counter):
    """Run each function in turn, `rounds` times over. Gives each one's least seconds and last value."""
    best = [(inf, None)] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            began = clock()
            value = contender()
            best[index] = (min(best[index][0], clock() - began), value)
    return best


def print_table(title, header, rows):
    """A Markdown table, with numbers to the right."""
    print(f"\n### {title}\n")
    for row in [header, ["---", *["---:"] * (len(header) - 1)], *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def heapq_a_star(domain, heuristic, max_expansions=inf):
    """A* as one writes it by hand, with the same order of expansion as ours. Gives the cost and the expansions."""
    start, ages, expanded = domain.initial_state(), count(), 0
    best, parents, frontier = {start: 0}, {start: None}, [(0, 0, next(ages), 0, start)]
    successors, is_goal = domain.successors, domain.is_goal
    while frontier and expanded < max_expansions:
        _, _, _, g, state = heappop(frontier)
        if g > best[state]:
            continue
        if is_goal(state):
            return g, expanded
        expanded += 1
        for action, child, cost in successors(state):
            if g + cost < best.get(child, inf):
                best[child], parents[child] = g + cost, (state, action)
                h = heuristic(child)
                heappush(frontier, (g + cost + h, h, next(ages), g + cost, child))
    return None, expanded
