"""A change that moves these counts on purpose updates them, and says why in its commit."""

import pytest

from plansearch import search
from plansearch.domains.racetrack import Racetrack, Track
from plansearch.domains.racetrack.generator import generate
from plansearch.domains.racetrack.testing import box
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


def test_seekers_gain_little_time_from_a_table_that_is_never_built():
    side, far, middle = 1000, 990, 500
    walls = [*box(side, side), ((middle - 2, middle + 1), (middle + 1, middle - 2))]
    for gap in range(4, middle - 10, side // 18):
        walls += [((10 + gap, 10), (far, far - gap)), ((10, 10 + gap), (far - gap, far))]
    lanes = Racetrack(Track((2, 2), [(side - 2, side - 2)] * 2, walls))
    assert search(lanes).stats.expanded < 1.5 * search(lanes, "a*").stats.expanded
