"""A change that moves these counts on purpose updates them, and says why in its commit."""

import pytest

from plansearch.domains.racetrack import Racetrack
from plansearch.domains.racetrack.generator import generate
from tests.domains.strength import counts


@pytest.mark.parametrize(
    ("kind", "size", "pinned"),
    [
        ("circuit", 60, [(31, 35, 242), (33, 289, 1878)]),
        ("maze", 60, [(51, 764, 3222), (54, 508, 3319)]),
        ("spiral", 60, [(148, 9881, 24469), (149, 1397, 7500)]),
        ("field", 60, [(17, 405, 1435), (18, 25, 205)]),
    ],
)
def test_the_default_and_fast_keep_their_strength(kind, size, pinned):
    assert counts(Racetrack(generate(kind, size, seed=1))) == pinned
