"""Classes as people write them compile unchanged."""

import heapq
import math
import pickle
import random
import time
import zlib
from collections import defaultdict, namedtuple
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import count
from queue import Queue
from types import SimpleNamespace

import networkx as nx
import numpy as np
import psutil
import pytest

from plansearch import DomainError, ExploredGraph, distances, estimator, jit, policy, search
from plansearch.native import compare
from plansearch.problems.heuristics import from_function
from plansearch.problems.rules import space_of
from tests.native.puzzles import PUZZLES, Courier, Deliveries

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.slow


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_puzzle_has_the_same_optimum_and_table(puzzle):
    plain = puzzle()
    compiled = jit(plain)
    result, expected = search(compiled, "a*"), search(plain, "a*")
    assert (result.cost, result.optimal, result.notes) == (expected.cost, True, expected.notes)
    table = distances(compiled, max_cost=min(expected.cost, 30))
    assert dict(pickle.loads(pickle.dumps(table))) == dict(distances(plain, max_cost=min(expected.cost, 30)))
    assert not any(
        "Python" in note for note in search(compiled, "bfs", goal=lambda state: False, max_expansions=300).notes
    )
    assert compare(compiled, max_states=200).difference is None


def test_results_observers_and_heuristics_see_the_users_types():
    graph, seen = ExploredGraph(), []
    start = Courier((1, 1), "jam")
    result = search(jit(Deliveries()), start=start, observer=graph, heuristic=lambda state: seen.append(state) or 0)
    assert {type(state) for state in [*result.states, *graph.graph, *seen]} == {Courier}
    assert result.states[0] == start
    assert replace(start, at=(0, 1)) in graph.graph


class Walk:
    """From `start`, `step` gives the next states."""

    def __init__(self, start, step):
        self.start, self.step = start, step

    def initial_state(self):
        return self.start

    def successors(self, state):
        return [(0, child, 1) for child in self.step(state)]

    def is_goal(self, state):
        return False


def same_tables(start, step, depth=4):
    domain = Walk(start, step)
    return list(distances(jit(domain), max_cost=depth).values()) == list(distances(domain, max_cost=depth).values())


def test_equal_values_are_one_state():
    assert same_tables((0, None), lambda s: [(s[0] + 0.5, None), (True, -0.0), (1.0, 0), (1, False), (s[0] + 1, ())])


def test_states_may_grow_without_bound():
    assert same_tables(((), ""), lambda s: [((*s[0], len(s[0]) * 1000), s[1]), (s[0], s[1] + "xy")], depth=100)


def first_of(members):
    for member in members:
        return [members - {member}]
    return []


def test_code_that_depends_on_the_order_of_a_set_is_an_error():
    with pytest.raises(DomainError, match="depends on the order of a set") as caught:
        search(jit(Walk(frozenset([0, 8]), first_of)))
    assert caught.value.line == first_of.__code__.co_firstlineno + 1
    with pytest.raises(DomainError, match="depends on the order of a set"):
        search(jit(Walk(frozenset("abc"), lambda members: [frozenset(list(members)[1:2])])))


@pytest.mark.parametrize("special", range(7))
def test_it_is_noticed_if_one_item_in_the_middle_of_a_set_decides(special):
    with pytest.raises(DomainError, match="depends on the order of a set"):
        search(jit(Walk(frozenset(range(7)), lambda members: [members] * (list(members)[3] == special))))


def test_a_goal_test_that_depends_on_the_order_of_a_set_is_an_error():
    with pytest.raises(DomainError, match=r"is_goal\(\) depends on the order of a set"):
        search(jit(Walk(frozenset([0, 8]), lambda members: [])), goal=lambda members: next(iter(members)) == 8)


def in_order(members):
    code = 0
    for member in members:
        code = (31 * code + checksum(member)) % 10**9
    return code


@pytest.mark.parametrize("item", [int, lambda n: (str(n % 7), n)])
def test_where_the_order_of_a_set_may_matter_it_is_pythons(item):
    sets = [frozenset(map(item, random.Random(size).sample(range(-999, 999), size))) for size in range(1, 99, 3)]
    space = space_of(domain := jit(Walk(sets[0], lambda members: [])))
    assert type(from_function(in_order).build(domain, space)).__name__ == "NativeEvaluator"
    rebuilt = [space.decode(space.encode(each)) for each in sets]
    assert list(map(estimator(domain, in_order), sets)) == list(map(in_order, rebuilt))


SCATTERED = {8, 0, 16, 3}


def test_a_constant_set_keeps_its_order():
    assert same_tables(0, lambda n: range(n, n + next(iter(SCATTERED)) + list(SCATTERED)[1]), depth=2)


def checksum(state):
    return zlib.crc32(repr(state).encode()) % 7


def test_a_pure_helper_runs_as_python_with_a_note():
    domain = Walk(("a", 1), lambda s: [(s[0], checksum(s)), ("b", checksum(s) + 1)])
    assert dict(distances(jit(domain))) == dict(distances(domain))
    assert "checksum runs as Python: " in search(jit(domain)).notes[0]


def test_what_a_switch_turns_off_need_not_compile():
    domain = Walk(0, lambda n: [print(n)] if domain.verbose else [(n + 1) % 3])
    domain.verbose = False
    assert len(distances(jit(domain))) == 3


def checked_first(members):
    for member in members:
        return zlib.crc32(bytes([member]))
    return 0


def test_a_helper_that_depends_on_the_order_of_a_set_does_not_run_as_python():
    with pytest.raises(DomainError, match="crc32"):
        jit(Walk(frozenset([0, 8]), lambda members: [members - {checked_first(members) % 9}]))


def grown(row):
    return (*row, zlib.crc32(bytes(row)) % 3)


def test_a_helper_in_python_may_give_states_unlike_the_first():
    assert same_tables((), lambda row: [grown(row)])


FLAGS, ZEROS, SINGLES = np.array([True]), np.array([0]), np.array([0.25], np.float32)
Cell = namedtuple("Cell", "x y")


def as_text(value):
    """Only Python runs this."""
    return zlib.crc32(repr(value).encode()) % 5


def thirds(value):
    return [float(value) / 3 + zlib.crc32(b"")]


@pytest.mark.parametrize(
    ("start", "step"),
    [
        ((5, True), lambda s: [tuple(reversed(s))] if s[1] is True else [(s[0], 1), (7, s[1] is True)]),
        ((0, 0), lambda s: [(len(f"{s[1]}"), 1.0), (as_text(s), 2.0), (s[0], 1), (s[0], 2)]),
        ((0, True), lambda s: [(int(s[1] + s[1]), FLAGS[0])]),
        ((0, 0), lambda s: [(int((s[1] == 0) + (s[1] < 1)), ZEROS[0]), (3 + isinstance(s[1], int), ZEROS[0])]),
        ((0, 0), lambda s: [(s[1] + 1 - s[1], 2.0**53)]),
        (0, lambda x: [SINGLES[0], x + 0.1]),
        (-0.0, lambda x: [math.atan2(x, -1), math.copysign(1, x), as_text(x), 0.0]),
        (0j, lambda z: [-z, z * -1j, complex(as_text(z), -0.0), as_text(z)]),
        ((0, 0), lambda s: [Cell(s[0], 1), (isinstance(s, Cell) + 1, 1), (as_text(s), 0)]),
        (frozenset([1]), lambda s: [frozenset([1.0]), frozenset([2.0, as_text(sorted(s))]), s | {2}]),
        (Decimal(1), lambda x: [x * Decimal("1.0") + 1, Fraction(as_text(x)) // 1 + Decimal(0)]),
        (Fraction(1), lambda x: [x / 2, 1, 0.5, as_text(x)]),
    ],
)
def test_the_first_of_equal_states_keeps_its_classes_and_signs(start, step):
    both = jit(Walk(start, step)), Walk(start, step)
    ours, pythons = (distances(each, max_cost=3) for each in both)
    assert repr(list(ours.items())) == repr(list(pythons.items()))
    ours, pythons = (search(each, "idastar", max_expansions=40).stats for each in both)
    assert (ours.generated, ours.stored) == (pythons.generated, pythons.stored)


def test_a_heuristic_and_a_goal_test_in_python_get_the_very_states():
    def seen_in(domain):
        seen = []
        search(domain, "a*", heuristic=lambda s: seen.append(repr(s)) or 0, goal=lambda s: seen.append(repr(s)))
        return seen

    domain = Walk((0, 0.0), lambda s: [(min(s[0] + 0.5, 2), -s[1]), (True, s[1])])
    assert seen_in(jit(domain)) == seen_in(domain)


def test_a_state_that_python_makes_is_not_taken_as_an_equal_one_of_another_class():
    with pytest.raises(DomainError, match=r"cannot hold the state 1\.0"):
        distances(jit(Walk(2, lambda n: [(n - 1) ** -1])))  # Python takes the negative power over
    domain = Walk(SINGLES[0], thirds)
    assert repr(list(distances(jit(domain), max_cost=3))) == repr(list(distances(domain, max_cost=3)))


def test_an_equal_state_of_another_class_is_found_in_a_table():
    table = distances(jit(Walk((0, 0.5), lambda s: [(1, -0.0)])))
    assert (table[True, 0], table[Cell(0.0, SINGLES[0] * 2)], (2.0, 0) in table, len(table)) == (1, 0, False, 2)


@pytest.mark.parametrize("one", [1 + 0j, Fraction(1), Decimal(1), 1])
def test_a_number_is_found_in_a_table_by_any_that_equals_it(one):
    table = distances(jit(Walk(one, lambda n: [])))
    assert (1.0 in table, 1 + 0j in table, 1.5 in table, 1 + 1j in table) == (True, True, False, False)


def test_a_state_with_nan_is_an_error():
    with pytest.raises(DomainError, match="does not equal itself"):
        distances(jit(Walk(math.inf, lambda x: [x - x])))


class Halves(Walk):
    def predecessors(self, state):
        yield 0, state - 1.0, 1

    def goal_states(self):
        return [np.int64(5)]

    def is_goal(self, state):
        return state == 5


def test_goals_and_predecessors_may_be_of_other_classes_than_successors():
    domain = Halves(0, lambda n: [n + 1])
    assert repr(search(jit(domain), "bidirectional").states) == repr(search(domain, "bidirectional").states)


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


BYTES = np.array([100], np.uint8)


def test_a_small_int_of_numpys_overflows_in_a_state_too():
    with pytest.raises(OverflowError, match="small type"):
        search(jit(Walk(0, lambda n: [n + n] if n else [BYTES[0]])))


def test_an_array_is_seen_as_it_is_when_a_search_begins():
    doors = np.array([[0, 0, 1], [0, 0, 0]])
    domain = jit(Walk(0, lambda n: [1] if doors[1, 0] else []))
    doors.shape = 3, 2
    assert len(distances(domain)) == 2


def test_a_generator_that_is_left_early_holds_no_memory():
    domain = jit(Walk((0,) * 16, lambda s: [(s[0] + 1, *s[1:])] * any(item >= 0 for item in list(s))))
    search(domain, max_expansions=100_000)
    before = psutil.Process().memory_info().rss
    for _ in range(4):
        search(domain, max_expansions=100_000)
    assert psutil.Process().memory_info().rss - before < 20 * 2**20


def test_interned_values_count_against_the_memory_limit():
    limit = psutil.Process().memory_info().rss / 2**20 + 10
    result = search(
        jit(Walk("0", lambda text: [f"{int(text[-9:]) + 1:05000}"])), memory_limit=limit, max_expansions=5000
    )
    assert result.status == "memory-limit"


class Errands:
    """Its actions come from a set. No two cost the same, so one policy is best."""

    def initial_state(self):
        return frozenset(["post", "bank", "shop", "park"])

    def actions(self, todo):
        return todo

    def outcomes(self, todo, errand):
        return [(0.5, todo - {errand}, len(todo) * ord(errand[2])), (0.5, todo, 1)]

    def is_goal(self, todo):
        return not todo


def test_a_policy_names_the_right_actions_of_a_set():
    assert dict(policy(jit(Errands()))) == dict(policy(Errands()))


class Knapsack:
    maximize = True

    def __init__(self, seed):
        self.items = np.random.default_rng(seed).integers(-2, 9, (9, 2)).tolist()

    def initial_state(self):
        return "", 0

    def successors(self, state):
        choices, load = state
        value, size = self.items[len(choices)]
        yield "skip", (choices + "-", load), 0
        yield "take", (choices + "+", load + size), value if load + size <= 12 else -np.inf

    def is_goal(self, state):
        return len(state[0]) == len(self.items)

    def dominance(self, state):
        return ("chosen", len(state[0])), [state[1]]


@pytest.mark.parametrize("seed", range(5))
def test_rewards_and_dominance_are_compiled(seed, monkeypatch):
    expected = search(Knapsack(seed), "a*")
    monkeypatch.setattr("plansearch.native.space.PythonDominance", None)
    result = search(jit(Knapsack(seed)), "a*")
    assert (result.value, result.actions, result.notes) == (expected.value, expected.actions, expected.notes)
    assert result.stats.expanded == expected.stats.expanded
