from fractions import Fraction
from itertools import combinations, pairwise, product

import networkx as nx
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from plansearch import search
from plansearch.domains.racetrack import Racetrack, crash, intersect
from plansearch.domains.racetrack.geometry import segments as exact
from plansearch.domains.racetrack.geometry.enclosure import encloses, walls_off
from plansearch.domains.racetrack.geometry.walls import WallIndex
from plansearch.domains.racetrack.testing import box, tracks


def segments(size):
    point = st.tuples(st.integers(0, size), st.integers(0, size))
    return st.tuples(point, point)


def shared_point(one, other):
    """A point on both segments, found by solving for it in fractions."""
    for point, (a, b) in [(one[0], other), (one[1], other), (other[0], one), (other[1], one)]:
        axis = 0 if a[0] != b[0] else 1
        share = Fraction(point[axis] - a[axis], b[axis] - a[axis]) if a != b else 0
        if 0 <= share <= 1 and point == tuple(p + share * (q - p) for p, q in zip(a, b, strict=True)):
            return point
    ((ax, ay), (bx, by)), ((cx, cy), (dx, dy)) = one, other
    if determinant := (bx - ax) * (dy - cy) - (by - ay) * (dx - cx):
        s = Fraction((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx), determinant)
        t = Fraction((cx - ax) * (by - ay) - (cy - ay) * (bx - ax), determinant)
        if 0 <= s <= 1 and 0 <= t <= 1:
            return ax + s * (bx - ax), ay + s * (by - ay)
    return None


def touch(one, other):
    return exact.touch(*one[0], *one[1], *other[0], *other[1])


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ([(0, 0), (1, 1)], [(0, 1), (1, 0)], True),
        ([(0, 0), (0, 1)], [(1, 0), (1, 1)], False),
        ([(0, 0), (2, 0)], [(0, 0), (0, 5)], True),
        ([(1, 1), (6, 6)], [(5, 5), (8, 8)], True),
        ([(1, 1), (5, 5)], [(6, 6), (8, 8)], False),
        ([(0, 0), (30_000, 29_999)], [(29_999, 29_998), (29_999, 29_998)], False),
    ],
)
def test_known_intersections(one, other, expected):
    assert intersect(one, other) is touch(one, other) is expected


@settings(max_examples=400)
@given(segments(4) | segments(30_000), segments(4), st.integers(0, 29_000), st.integers(0, 29_000))
def test_intersection_is_exact_and_invariant(one, other, dx, dy):
    expected = shared_point(one, other) is not None
    moved = [[(x + dx, y + dy) for x, y in segment] for segment in (one, other)]
    for pair in [(one, other), (other, one), (one[::-1], other), (one, other[::-1]), moved]:
        assert intersect(*pair) is touch(*pair) is expected


@settings(max_examples=150)
@given(st.sampled_from([6, 40, 500]).flatmap(lambda size: st.lists(segments(size), min_size=2, max_size=40)))
def test_the_index_equals_the_plain_crash_test(drawn):
    half = len(drawn) // 2
    # Short walls make small cells, which is where a query could skip one.
    walls = drawn[:2] + [(a, (a[0] + b[0] % 3, a[1] + b[1] % 3)) for a, b in drawn[2:]]
    index = WallIndex(walls)
    for (x, y), (to_x, to_y) in [(b, (a[0] + 1, a[1] - 1)) for a, b in drawn[half:]]:
        assert index.crashes(x, y, to_x, to_y) == crash([(x, y), (to_x, to_y)], walls)
        moves = [crash([(x, y), (to_x + du, to_y + dv)], walls) for du, dv in product((-1, 0, 1), repeat=2)]
        assert index.crashing_moves(x, y, to_x - x, to_y - y) == sum(hit << bit for bit, hit in enumerate(moves))


def is_inside_a_cycle(walls, x, y):
    """Split the walls where they meet, and test the point against each basic cycle as a polygon."""
    cuts = [set(wall) for wall in walls]
    for (i, one), (j, other) in combinations(enumerate(walls), 2):
        for point in [shared_point(one, other), *(shared_point((end, end), one) for end in other)]:
            if point and shared_point((point, point), other):
                cuts[i].add(point)
                cuts[j].add(point)
    graph = nx.Graph(edge for points in cuts for edge in pairwise(sorted(points)))
    return any(
        sum(
            (a[1] > y) != (b[1] > y) and x < a[0] + Fraction(y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
            for a, b in pairwise([*cycle, cycle[0]])
        )
        % 2
        for cycle in nx.cycle_basis(graph)
    )


@settings(max_examples=250)
@given(st.lists(segments(6), min_size=4, max_size=9))
def test_enclosure_equals_a_test_on_the_arrangement(walls):
    free = [point for point in product((2, 3, 4), repeat=2) if not crash([point, point], walls)]
    assume(free)
    for x, y in free[:3]:
        assert encloses(WallIndex(walls), x, y) == is_inside_a_cycle(walls, x, y)


def test_a_gap_narrower_than_the_lattice_is_still_a_gap():
    sides = [((0, 9), (0, 0)), ((0, 0), (9, 0)), ((9, 0), (9, 9))]
    assert encloses(WallIndex([*sides, ((0, 9), (5, 9)), ((4, 9), (9, 9))]), 4, 4)
    assert not encloses(WallIndex([*sides, ((0, 9), (4, 9)), ((5, 9), (9, 9))]), 4, 4)


@settings(max_examples=40)
@given(tracks(max_size=7, max_obstacles=6))
def test_a_finish_is_walled_off_only_if_there_is_no_plan(track):
    index = WallIndex(track.walls)
    if walls_off(index, track.start, track.finish):
        assert search(Racetrack(track), "bf").status == "unsolvable"


@pytest.mark.parametrize(
    ("walls", "expected"),
    [
        ([((5, 0), (5, 9))], True),
        ([((5, 0), (5, 4)), ((5, 5), (5, 9))], False),
        ([((4, 0), (6, 6)), ((6, 3), (4, 9))], True),
        ([((7, 1), (7, 8))], True),  # the finish lies on it
        ([((5, 0), (5, 4)), ((5, 4), (9, 4))], False),  # the upper end is outside the pen
        ([((5, 0), (5, 4)), ((5, 4), (9, 4)), ((5, 4), (5, 9))], True),
        ([((1, 1), (3, 1)), ((3, 1), (3, 4)), ((3, 4), (0, 2)), ((0, 2), (1, 1))], True),  # a pen round the start
    ],
)
def test_whether_a_finish_is_walled_off(walls, expected):
    assert walls_off(WallIndex([*box(9, 9), *walls]), (2, 2), ((7, 2), (7, 6))) == expected
