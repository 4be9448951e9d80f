"""A change that moves these counts on purpose updates them, and says why in its commit."""

from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from plansearch.domains.strips import Progression, Regression, load, loads
from tests.domains.strength import counts

EXAMPLES = Path(__file__).parents[3] / "examples/pddl"


def example(name):
    return load(EXAMPLES / name / "domain.pddl", EXAMPLES / name / "problem.pddl")


def shuffled_tower(size):
    blocks = [f"b{number}" for number in range(size)]
    order = Random(size).sample(blocks, size)
    before, after = (" ".join(f"(on {a} {b})" for a, b in pairwise(tower)) for tower in (order, blocks))
    problem = f"""(define (problem tower) (:domain blocks) (:objects {" ".join(blocks)} - block)
        (:init (hand-empty) (clear {order[0]}) (on-table {order[-1]}) {before}) (:goal (and {after})))"""
    return loads((EXAMPLES / "blocks/domain.pddl").read_text(), problem)


def task(name):
    return shuffled_tower(name) if isinstance(name, int) else example(name)


@pytest.mark.parametrize(
    ("direction", "name", "pinned"),
    [
        (Progression, "logistics", [(40, 12, 32), (136, 11, 12)]),
        (Progression, "lamps", [(5, 5, 7), (5, 6, 7)]),
        (Progression, 7, [(24, 925, 1578), (28, 45, 46)]),
        (Progression, 9, [(30, 3070, 6176), (38, 98, 99)]),
        (Regression, "logistics", [(40, 12, 17), (40, 30, 31)]),
        (Regression, 6, [(20, 458, 842), (32, 60, 61)]),
    ],
)
def test_the_default_and_fast_keep_their_strength(direction, name, pinned):
    assert counts(direction(task(name))) == pinned
