"""Equal values are one state, which keeps the classes that it had first."""

import math
import zlib
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from plansearch import DomainError, distances, jit, search
from tests.native.walk import Walk, same_tables

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.slow


def test_equal_values_are_one_state():
    assert same_tables((0, None), lambda s: [(s[0] + 0.5, None), (True, -0.0), (1.0, 0), (1, False), (s[0] + 1, ())])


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
