"""Each function below is compiled as a heuristic, and must agree with Python on every state."""

import itertools
import math

import numpy as np
import pytest

from plansearch import admissible, estimator, jit, replaced
from plansearch.problems.heuristics import from_function
from plansearch.problems.rules import space_of
from tests.native.samples import Machine

pytest.importorskip("numba")
pytestmark = pytest.mark.slow
STATES = list(itertools.product([-7, -1, 0, 2], [-3, 1, 2], [0, 1, 5]))
MOVES = (("up", 0, -1, 1), ("diagonal", 1, 1, 1.5))
RAGGED, NOTHING, GOAL, CELL = ((1, 2), (), (3,)), (), (2, 1, 0), (1, 0)
BYTES, SINGLES = np.array([[200, 100], [3, 4]], np.uint8).T, np.array([0.1, 0.2, 0.7], np.float32)
ABSENT = None


def scaled(number, factor=2, *, offset=3):
    return number * factor + offset


def beside(state):
    for position, item in enumerate(state):
        yield item + state[position - 1]


def arithmetic(state):
    a, b, c = state
    total = a // b + 10 * (a % b) - (c << 2) + (a >> 70) + (a & b | c ^ 1) + ~b + abs(a) + b**c + divmod(a, -2)[1]
    total += (a > 0) + (b > 0) + a.bit_count() + a.bit_length() + scaled(a) + scaled(b, offset=c)
    return total + a / b + a % 1.5 + round(b / 2) + int(a / 2) + math.floor(a / 2) + math.sqrt(c) + c**0.5


@admissible
def sequences(state):
    total = 1000 + (state == GOAL) + 2 * (state[:2] in RAGGED) + 4 * (state[0] not in {0, 2}) + GOAL.index(state[2] % 3)
    for name, dx, dy, cost in MOVES:
        if name == "up" or "g" in name:
            total += state[dx] * cost + dy
    for item in RAGGED[state[2] % 3]:
        total += item
    for x, y in NOTHING:
        total += x * y
    if ABSENT is not None:
        total += ABSENT[state]
    turned = state[: state[1]][::-1] + state[state[1] :]
    return total + 10 * turned[0] + replaced(state, -1, 9)[state[1]] + (*state[1:], 4)[state[2] % 3]


def comprehensions(state):
    total = sum(a * b for a, b in zip(state, GOAL, strict=True) if a) + sum(beside(state))
    total += sum(a * b for a, b in itertools.pairwise((*state, 9))) + tuple(x + 1 for x in GOAL[1:])[state[2] % 2]
    return total + any(x > 1 for x in state) + max((double for x in state if (double := 2 * x) > 2), default=-1)


def numpys_own_types(state):
    row = state[2] % 2
    return SINGLES[row] * state[1] * 0.3 + (SINGLES[0] > 0.1) + int(BYTES[CELL] // 7 + BYTES[row][1])


def keys(state):
    total = 0
    for shift in (0, 1):
        key = tuple((item + shift) % 2 for item in state[:2])
        total = 300 * total + int(BYTES[key]) + (key in RAGGED)
    return total


def lists(state):
    items = list(state)
    items[0], items[-1] = items[-1], items[0]
    items[1] += 1
    return tuple(items)[state[1]]


@pytest.mark.parametrize("function", [arithmetic, sequences, comprehensions, numpys_own_types, keys, lists])
def test_a_compiled_function_agrees_with_python(function):
    domain = jit(Machine(0))
    assert type(from_function(function).build(domain, space_of(domain))).__name__ == "NativeEvaluator"
    assert list(map(estimator(domain, function), STATES)) == [float(function(state)) for state in STATES]
