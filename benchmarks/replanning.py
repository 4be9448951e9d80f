"""What a query costs beside its search: a tiny one against a heapq loop, and replanning against a fresh set-up.

    python benchmarks/replanning.py PROBLEM.pddl...

Each problem has a domain.pddl beside it. Times are CPU times.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import mean
from time import process_time

from measuring import heapq_a_star, print_table, side_by_side

from plansearch import Planner, search
from plansearch.domains.strips import Progression, load

REPEATS = 1000


class Stairs:
    """Six stairs, one or two at a time."""

    def initial_state(self):
        return 0

    def successors(self, stair):
        yield "one", stair + 1, 1
        yield "two", stair + 2, 1

    def is_goal(self, stair):
        return stair == 6


def repeated(query):
    return lambda: [query() for _ in range(REPEATS)][-1]


def tiny_queries():
    stairs = Stairs()
    queries = {
        "a heapq loop": partial(heapq_a_star, stairs, lambda stair: 0),
        "`planner.search(start)`": partial(Planner(stairs).search, 0),
        "`search(domain)`": partial(search, stairs),
    }
    timed = side_by_side(*map(repeated, queries.values()), rounds=15, clock=process_time)
    for name, (seconds, _) in zip(queries, timed, strict=True):
        yield name, f"{1e6 * seconds / REPEATS:.1f}", f"{seconds / timed[0][0]:.1f}"


def set_up_seconds(work):
    """A search that may not expand anything is all set-up."""
    began = process_time()
    work(max_expansions=0)
    return process_time() - began


def replanning(problem):
    def fresh(fast, **limits):
        return search(Progression(load(problem.with_name("domain.pddl"), problem)), fast=fast, **limits)

    plan = fresh(fast=True)
    for fast in (False, True):
        planner = Planner(plan.domain, fast=fast)
        planner.search(max_expansions=0)
        again = mean(set_up_seconds(partial(planner.search, state)) for state in list(plan.states[1:]))
        first = min(set_up_seconds(partial(fresh, fast)) for _ in range(2))
        name, size = f"{problem.parent.name}/{problem.stem}", f"{len(plan.domain.task.operators):,}"
        yield (
            name,
            size,
            "`fast`" if fast else "default",
            f"{1e3 * first:.0f}",
            f"{1e3 * again:.1f}",
            f"{again / first:.3f}",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("problems", type=Path, nargs="*")
    problems = parser.parse_args().problems
    print_table("A plan of three steps", ["Query", "µs", "Times the loop"], tiny_queries())
    header = ["Task", "Operators", "Search", "Fresh set-up, ms", "Replanning, ms", "Share"]
    print_table("Set-up from each state along a plan", header, [row for each in problems for row in replanning(each)])


if __name__ == "__main__":
    main()
