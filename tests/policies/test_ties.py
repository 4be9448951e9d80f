"""Chances that differ by less than floats can hold, or not at all."""

from fractions import Fraction
from math import pi
from random import Random

import pytest

from plansearch import policy
from tests.policies.oracle import Table, exact
from tests.policies.test_policy import STRATEGIES, table
from tests.policies.test_random_models import assert_best

GAMBLE = [(0.5, "goal", 0), (0.5, "dead", 0)]


def lake(size, seed, holes, slip):
    random, cells = Random(seed), [(x, y) for x in range(size) for y in range(size)]
    ice = {cell for cell in cells if random.random() >= holes} | {(0, 0)}

    def outcomes(x, y, dx, dy):
        ways = (1 - 2 * slip, dx, dy), (slip, dy, dx), (slip, -dy, -dx)
        return [(p, size * min(max(x + u, 0), size - 1) + min(max(y + v, 0), size - 1), 1) for p, u, v in ways]

    moves = {size * x + y: {way: outcomes(x, y, *way) for way in ((0, 1), (1, 0), (0, -1), (-1, 0))} for x, y in ice}
    return Table(moves, {size * size - 1})


def ledge(length, step, gamble=GAMBLE):
    """A short cut is fatal if each of so many steps goes wrong. Either way, a gamble follows."""
    steps = {n: {"on": [(step, n + 1, 0), (1 - step, "gamble", 0)]} for n in range(1, length + 1)}
    return table({0: {"cut": [(1, 1, 1)], "round": [(1, "gamble", 50)]}, "gamble": {"go": gamble}, **steps})


@pytest.mark.slow
def test_a_large_lake():
    """The value is that of policy iteration in decimals of 800 digits. With ties at 11 digits it would be 6,988."""
    found = policy(lake(18, 3, 0.15, 0.1))
    assert (found.value, found.optimal) == (pytest.approx(11797.8046976), True)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("length", [20, 250])
def test_no_risk_is_too_small_to_count(strategy, length):
    found = policy(ledge(length, 0.1), strategy)
    assert (found.success, found.value, found.optimal) == (0.5, 50, True)


def test_where_rounding_may_decide_there_is_no_proof():
    found = policy(ledge(40, 1 / pi))
    assert (found.status, found.value, found.optimal) == ("solved", 50, False)
    assert "rounding" in found.notes[0]


def test_equal_chances_tie_whatever_their_digits():
    gamble = [(1 / pi, "goal", 0), (1 - 1 / pi, "dead", 0)]
    found = policy(table({0: {"a": [(1, 1, 5)], "b": [(1, 2, 3)]}, 1: {"go": gamble}, 2: {"go": gamble}}))
    assert (found.value, found.optimal) == (3, True)


def test_random_near_ties_agree_with_fractions():
    splits = [[Fraction(1)], [Fraction(1, 3)] * 3, [Fraction(1, 10), Fraction(9, 10)]]
    for seed in range(25):
        random = Random(seed)
        moves = {"gamble": {"go": [(Fraction(3, 10), "goal", 1), (Fraction(7, 10), "dead", 1)]}}
        for state in range(6):
            moves[state] = {}
            for name in "abc":
                risk, cost = random.choice([0, 0, Fraction(1, 10**20), Fraction(1, 10**45)]), random.randint(1, 9)
                ways = [(p * (1 - risk), random.choice([*range(6), "gamble"]), cost) for p in random.choice(splits)]
                moves[state][name] = ways + [(risk, "dead", cost)] * bool(risk)
        print(seed)
        assert_best(policy(table(moves)), table(moves), exact(table(moves)))
