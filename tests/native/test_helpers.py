"""Helpers that cannot be compiled run as Python, and only pure ones are remembered."""

import heapq
import random
import time
import zlib
from collections import defaultdict
from functools import cache
from itertools import count
from queue import Queue
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

from plansearch import DomainError, distances, jit, search
from tests.native.walk import Walk, checksum, same_tables

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.slow


def test_a_pure_helper_runs_as_python_with_a_note():
    domain = Walk(("a", 1), lambda s: [(s[0], checksum(s)), ("b", checksum(s) + 1)])
    assert dict(distances(jit(domain))) == dict(distances(domain))
    assert "checksum runs as Python: " in search(jit(domain)).notes[0]


def test_what_a_switch_turns_off_need_not_compile():
    domain = Walk(0, lambda n: [print(n)] if domain.verbose else [(n + 1) % 3])
    domain.verbose = False
    assert len(distances(jit(domain))) == 3


def grown(row):
    return (*row, zlib.crc32(bytes(row)) % 3)


def test_a_helper_in_python_may_give_states_unlike_the_first():
    assert same_tables((), lambda row: [grown(row)])


TICKETS, LOG, QUEUE, HEAP = count(), [], Queue(), [[3, 4, 5] * 9]
SHARED = SimpleNamespace(rng=random.Random(0), items=iter(range(99)))


def ticket():
    try:
        return next(TICKETS)
    except StopIteration:
        return 0


def logged_finally():
    try:
        return 1
    finally:
        LOG.append(1)


def imported():
    from random import getrandbits

    return getrandbits(2)


def in_a_lambda():
    return heapq.nsmallest(1, [1, 2], key=lambda _: SHARED.rng.random())[0]


def through_an_answer():
    return heapq.nlargest(1, HEAP)[0].pop()


def popped_from_a_copy():
    return heapq.heappop(HEAP[0])


@pytest.mark.parametrize(
    "helper",
    [
        *(ticket, logged_finally, imported, in_a_lambda, through_an_answer, popped_from_a_copy),
        *(lambda: QUEUE.get_nowait(), lambda: max(zip([1], SHARED.items, strict=False))[1], lambda: time.time_ns()),
        *(lambda: np.random.randint(9), lambda: popped(HEAP[0])),
    ],
)
def test_a_helper_that_may_change_something_is_not_remembered(helper):
    with pytest.raises(DomainError, match="keep what changes in the state"):
        distances(jit(Walk(0, lambda n: [helper() % 7])))


class Tally:
    def __init__(self):
        self.count = 0

    def next(self):
        self.count += 1
        return self.count


def new_tally():
    return Tally()


def test_an_answer_that_changes_is_left_to_python():
    assert same_tables(0, lambda n: [n + (tally := new_tally()).next(), n + 2 * tally.next()])
    assert same_tables(0, lambda n: [n + sum(items := merged(2)) + sum(items), n + 10 * sum(merged(2))])


def merged(n):
    return heapq.merge([n], [1])


ROADS = defaultdict(list, {0: [(1, 4), (2, 1)], 2: [(1, 1)]})


def shortest(source, target):
    frontier = [(0, source)]
    while frontier:
        length, town = heapq.heappop(frontier)
        if town == target:
            return length
        for other, step in ROADS[town]:
            heapq.heappush(frontier, (length + step, other))
    return 9


def test_a_helper_may_change_what_it_made():
    assert same_tables(0, lambda n: [shortest(n, 1), shortest(n, 5)])


def test_the_methods_of_a_graph_are_remembered():
    graph = nx.grid_2d_graph(12, 12)
    domain = Walk((0, 0), lambda node: [each for each in graph.neighbors(node) if not graph[node][each]])
    result = search(jit(domain))
    assert result.stats.expanded == 144
    assert not any("Python computed" in note for note in result.notes)


def test_a_method_may_import():
    def step(n):
        import os.path
        from string import digits as letters

        return [(n + len(letters) + len(os.path.sep)) % 17]

    assert same_tables(0, step, depth=20)


@cache
def collatz(n):
    steps = []
    while n > 1:
        steps.append(n := 3 * n + 1 if n % 2 else n // 2)
    return steps


def test_a_cached_helper_with_an_open_ended_loop_keeps_its_cache():
    collatz.cache_clear()
    table = distances(jit(Walk(7, lambda n: collatz(n)[:2])))
    assert (len(table), collatz.cache_info().misses) == (17, 17)


def popped(items):
    try:
        return items.pop()
    except IndexError:
        return 0


def test_a_helper_that_changes_its_argument_is_not_remembered():
    assert same_tables((1, 2, 3), lambda state: [(popped(items := list(state)), len(items), *items[:1])])
