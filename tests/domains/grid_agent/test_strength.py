"""A change that moves these counts on purpose updates them, and says why in its commit."""

import pytest

from plansearch.domains.grid_agent import GridAgent, generate
from tests.domains.strength import counts


@pytest.mark.parametrize(
    ("headings", "turn_cost", "pinned"),
    [
        (4, 1, [(154, 5631, 6240), (160, 160, 430)]),
        (8, 0, [(102.568542, 156, 374), (102.568542, 156, 374)]),
        (8, 0.5, [(118.654329, 6214, 7267), (125.654329, 149, 368)]),
    ],
)
def test_the_default_and_fast_keep_their_strength(headings, turn_cost, pinned):
    assert counts(GridAgent(generate(1, size=64), headings, turn_cost)) == pinned
