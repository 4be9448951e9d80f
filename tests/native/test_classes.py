"""The user's own classes, caches and data behave as they do in Python, also when they change."""

import copy
import heapq
import time
import weakref
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from functools import cache, total_ordering
from typing import NamedTuple

import numpy as np
import pytest

from plansearch import DomainError, distances, jit, search
from plansearch.native import purity, routine
from plansearch.problems.rules import Preserve

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.slow


class Trace:
    """Its states show what `function` gives for 0 to 5."""

    def __init__(self, function):
        self.function = function

    def initial_state(self):
        return 0, None

    def successors(self, state):
        if state[0] < 6:
            yield 0, (state[0] + 1, self.function(state[0])), 1

    def is_goal(self, state):
        return False


def values(function):
    return [value for _, value in distances(jit(Trace(function)))][1:]


@dataclass(frozen=True)
class Pegs:
    places: tuple
    turns: int = 0

    def __post_init__(self):
        object.__setattr__(self, "places", tuple(sorted(self.places)))
        if self.places[0] > 1:
            object.__setattr__(self, "turns", self.turns + self.places[0])

    def turn(self):
        object.__setattr__(self, "turns", 1)

    def turn_through_super(self):
        super().__setattr__("turns", 1)


@dataclass(frozen=True)
class Sized:
    side: int
    area = 0

    def __post_init__(self):
        object.__setattr__(self, "area", self.side**2)


class Job(NamedTuple):
    name: int
    due: int

    def __lt__(self, other):
        return self.due < other.due


@total_ordering
@dataclass(frozen=True)
class Ranked:
    name: int
    rank: int

    def __lt__(self, other):
        return self.rank < other.rank


class Wrapped(namedtuple("Wrapped", "x")):
    def _replace(self, x):
        return Wrapped(x % 2)


class Heading(namedtuple("Step", "x y"), Enum):
    NORTH = 0, 1
    SOUTH = 0, -1


def of_an_earlier_call(n):
    def call(number, earlier):
        return earlier[0]() if earlier else -1, (lambda: number,)

    total, earlier = 0, ()
    for turn in range(3):
        answer, earlier = call(n + turn, earlier)
        total += answer
    return total


def counted(n):
    counts = LETTERS.copy()
    counts["z"] -= n
    return tuple(counts.items())


SIZED, LETTERS, TIMES = [Sized(side) for side in range(6)], Counter("aab"), [0, 2, 2, 3, 9]
TILES = np.array([list("#.a"), list("B.#")]).T
NUMBERS = 0, -7, 10, -120, 2**63 - 1, -(2**63)


@pytest.mark.parametrize(
    "function",
    [
        lambda n: replace(Pegs((3, n)), turns=10),
        lambda n: (Job(n, 1) > Job(3, 2), max(Job(n, 1), Job(3, 2)), Job(n, 1) < Job(3, 2)),
        lambda n: (Ranked(n, 1) > Ranked(3, 1), Ranked(n, 1) >= Ranked(3, 1)),
        lambda n: Wrapped(0)._replace(x=n),
        lambda n: Heading.NORTH if n % 2 else Heading.SOUTH,
        lambda n: SIZED[n].area if n else 0,
        lambda n: of_an_earlier_call(n) if n else 0,
        counted,
        lambda n: (TILES[n % 3, n % 2], TILES[n % 3][1] in ".a", "#" in TILES[n % 3], TILES[0, n % 2].isupper()),
        lambda n: (str(NUMBERS[n]), int(str(NUMBERS[n])), int("0" * n + "12"), int(" 1" + "_0" * n)),
        lambda n: (bisect_left(TIMES, n), bisect_right(TIMES, n, 1, 4), bisect_left(TIMES, n, key=lambda t: t // 2)),
    ],
)
def test_a_value_is_pythons(function):
    assert repr(values(function)) == repr([function(n) for n in range(6)])


@cache
def listed(n):
    return [n]


@cache
def generated(n):
    yield n


def first_of(members):
    return next(iter(members))


def checked_first(members):
    try:
        return first_of(members)
    except StopIteration:
        return 0


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda n: Pegs((n,)).turn(), "a change to an attribute"),
        (lambda n: Pegs((n,)).turn_through_super(), "__setattr__"),
        (lambda n: Sized(n).area, "make it a field"),
        (lambda n: listed(0).append(n), "change a copy"),
        (lambda n: sum(generated(0)), "a cached iterator"),
        (lambda n: checked_first({n, 8}), "`try`"),
    ],
)
def test_what_would_be_lost_is_refused(function, message):
    with pytest.raises(DomainError, match=message):
        values(function)


def test_an_attribute_may_have_attributes_that_are_no_fields():
    square = Sized(3)
    assert values(lambda n: n * square.side + square.area) == [9, 12, 15, 18, 21, 24]


def test_a_cached_list_may_be_read_and_copied():
    assert values(lambda n: (*listed(n), (listed(n) + listed(1)).pop())) == [(n, 1) for n in range(6)]


def test_a_defaultdict_gains_the_keys_that_are_read():
    table = defaultdict(int, {0: 5})
    seen = values(lambda n: (table[n], 0, False, 0) if n % 3 else (table[0], len(table), 2 in table, table.get(1, -1)))
    assert seen == [(5, 1, False, -1), *[(0, 0, False, 0)] * 2, (5, 3, True, 0), *[(0, 0, False, 0)] * 2]


def test_an_array_of_strings_is_seen_as_it_is_when_a_search_begins():
    row = np.array(list("......"))
    domain = jit(Trace(lambda n: row[n] == "#"))
    row[2] = "#"
    assert search(domain, goal=lambda state: state[1]).cost == 3


@pytest.mark.parametrize(
    "change",
    [
        lambda domain: setattr(domain, "is_open", lambda n: True),
        lambda domain: setattr(type(domain), "is_open", lambda self, n: True),
        lambda domain: setattr(type(domain).is_open, "__defaults__", (9,)),
        lambda domain: setattr(type(domain).is_open, "__code__", (lambda self, n, end=0: True).__code__),
    ],
)
def test_a_method_that_is_replaced_is_noticed(change):
    class Corridor:
        def initial_state(self):
            return 0

        def is_open(self, n, end=3):
            return n < end

        def successors(self, n):
            return [(0, n + 1, 1)] if self.is_open(n) else []

        def is_goal(self, n):
            return n == 6

    compiled = jit(domain := Corridor())
    assert search(compiled).cost is None
    change(domain)
    assert search(compiled).cost == 6


def test_only_the_data_that_a_helper_could_change_is_compared(monkeypatch):
    weights, lengths, is_same = dict.fromkeys(range(500), 1), [], purity.is_same

    def lightest(n):
        heap = []
        heapq.heappush(heap, weights[n])
        n += heap[0]
        return n

    compiled = jit(Trace(lightest))
    space = compiled.compiled_rules().space(Preserve.STATES)
    monkeypatch.setattr(purity, "is_same", lambda now, before: lengths.append(len(now)) or is_same(now, before))
    assert space.decode(space.result(space.start(), 0)) == (1, 1)
    assert 0 < max(lengths) < 500


def test_a_weak_reference_is_followed():
    def through(reference):
        return lambda n: len(reference()) + n

    members, numbers = {1, 2}, generated(-1)
    assert values(through(weakref.ref(members))) == [2, 3, 4, 5, 6, 7]
    with pytest.raises(DomainError, match="an iterator"):
        values(through(weakref.ref(numbers)))


class Stamped:
    def __copy__(self):
        return time.time_ns()


def test_what_copies_an_object_counts_only_where_it_is_copied():
    stamped = Stamped()
    assert values(lambda n: heapq.nsmallest(1, [(n, stamped)])[0][0]) == [0, 1, 2, 3, 4, 5]
    with pytest.raises(DomainError, match="time_ns"):
        values(lambda n: copy.copy(stamped))


def test_a_note_names_the_line_at_which_python_is_often_asked(monkeypatch):
    monkeypatch.setattr(routine, "NOTED_QUESTIONS", 6)
    notes = search(jit(Trace(lambda n: Fraction(n, 7)))).notes
    assert any(note.endswith("Python computed this, for 6 values.") for note in notes)


class Stairs:
    def __init__(self):
        self.longest = 2

    @cache  # noqa: B019
    def strides(self):
        return tuple(range(1, self.longest + 1))

    def initial_state(self):
        return 0

    def successors(self, step):
        return [(stride, step + stride, 1) for stride in self.strides() if step < 9]

    def is_goal(self, step):
        return step == 10


def test_an_edge_that_only_a_stale_cache_gives_is_not_lost_in_silence():
    stairs = Stairs()
    assert search(stairs).cost == 5
    stairs.longest = 1
    with pytest.raises(DomainError, match="gives 2 at the cost 1 in Python, but not under jit"):
        search(jit(stairs))


def test_a_helper_that_changes_a_cached_list_is_noticed():
    @cache
    def tally():
        return []

    def counted(n):
        try:
            tally().append(n)
        finally:
            size = len(tally())
        return size

    with pytest.raises(DomainError):
        values(lambda n: counted(n % 2))
