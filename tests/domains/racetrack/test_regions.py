from collections import defaultdict
from itertools import pairwise
from math import inf
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import search
from plansearch.domains.racetrack import Racetrack, Track, h_nmoves, load
from plansearch.domains.racetrack.generator import generate
from plansearch.domains.racetrack.geometry.corners import corners_of
from plansearch.domains.racetrack.geometry.walls import WallIndex
from plansearch.domains.racetrack.heuristics.regions import choice
from plansearch.domains.racetrack.heuristics.regions.bound import RegionBound
from plansearch.domains.racetrack.heuristics.regions.choice import region_bound
from plansearch.domains.racetrack.heuristics.regions.partition import Regions
from plansearch.domains.racetrack.testing import box, tracks
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits.budget import Budget
from plansearch.problems.heuristics import estimator
from plansearch.problems.rules import Preserve

DATA = Path(__file__).parent / "data"
HOOK = [*box(12, 12), ((6, 0), (6, 8))]


class Spy(choice.Trial):
    """Notes how much set-up the last trial allowed."""

    def justifies(self, work, size):
        verdict = super().justifies(work, size)
        Spy.granted = work if verdict else Spy.granted
        return verdict

    def __init__(self, *arguments):
        super().__init__(*arguments)
        Spy.last, Spy.granted = self, 0


def assert_consistent(track):
    """With and without pruning. Returns the pruned table's estimates."""
    consistent_estimates(track, prune=False)
    return consistent_estimates(track, prune=True)


def consistent_estimates(track, prune):
    """Zero at the goals and consistent on every reachable move, which implies admissible."""
    space = Racetrack(track).space(Preserve.STATES)
    bound = RegionBound(space)
    bound.begin(Regions(space.walls, corners_of(space.walls)), prune)
    while bound.advance(500):
        pass
    state, actions, parents = space.start(), IntVector(), defaultdict(list)
    while state < space.size():
        actions.size = 0
        space.actions(state, actions)
        for action in actions.to_array():
            parents[space.result(state, action)].append(state)
        state += 1
    values = [bound.evaluate(state, -1, -1) for state in range(space.size())]
    for state, value in enumerate(values):
        assert (value == 0) == space.is_goal(state), space.decode(state)
        assert all(values[parent] <= value + 1 for parent in parents[state]), space.decode(state)
    return values


def moved(track, dx, dy):
    def move(points):
        return [(x + dx, y + dy) for x, y in points]

    return Track(*move([track.start]), move(track.finish), [move(wall) for wall in track.walls])


@settings(max_examples=150)
@given(tracks(max_size=15, max_obstacles=7), st.sampled_from([(0, 0), (3, 29_000), (29_900, 7)]))
def test_it_is_consistent_among_any_walls(track, offset):
    assert_consistent(moved(track, *offset))


@pytest.mark.parametrize("kind", ["circuit", "maze", "spiral", "field"])
def test_it_is_consistent_on_generated_tracks(kind):
    assert 0 < assert_consistent(generate(kind, 26, seed=1))[0] < inf


@pytest.mark.parametrize("name", ["gap-with-no-grid-point", "only-a-long-move-gets-through"])
def test_a_gap_without_a_grid_point_lets_the_car_through(name):
    assert assert_consistent(load(str(DATA / f"{name}.json")))[0] <= 11


def test_regions_stay_linked_if_only_their_lowest_corners_see_each_other():
    walls = [((5, 9), (8, 12)), ((3, 12), (9, 13)), ((9, 13), (9, 14)), ((1, 17), (2, 18)), ((0, 16), (3, 18))]
    walls += [((1, 4), (9, 4)), ((7, 3), (11, 16))]
    assert_consistent(Track((3, 13), [(1, 16), (5, 16)], box(12, 18) + walls))


def test_a_sealed_finish_is_seen_without_a_search():
    result = search(Racetrack(Track((2, 2), [(9, 2), (9, 4)], [*HOOK, ((6, 8), (6, 12)), ((2, 5), (3, 5))])))
    assert (result.status, result.stats.expanded) == ("unsolvable", 0)


def test_states_that_cannot_occur_get_the_value_of_nmoves():
    domain = Racetrack(Track((2, 2), [(9, 2), (9, 4)], HOOK))
    regions, nmoves = estimator(domain, "regions"), estimator(domain, "nmoves")
    for state in [((6, 3), (0, 0)), ((1, 2), (3, 0))]:
        assert regions(state) == nmoves(state)
    assert regions(((40, 3), (1, 0))) == regions(((2, 2), (90, 0))) == inf


@pytest.mark.parametrize("kind", ["circuit", "maze", "spiral"])
def test_it_spares_most_of_the_search_in_a_corridor(kind):
    domain = Racetrack(generate(kind, 70, seed=2))
    ours, plain = search(domain), search(domain, heuristic="nmoves")
    assert (ours.heuristic, ours.optimal, ours.cost) == ("regions", True, plain.cost)
    assert ours.stats.expanded < plain.stats.expanded / 10


@pytest.mark.parametrize(
    ("walls", "corners"),
    [
        ([], 0),
        ([((6, 0), (6, 8))], 1),
        ([((1, 1), (4, 1)), ((4, 1), (8, 1))], 2),
        ([((4, 4), (0, 0)), ((4, 4), (8, 0)), ((4, 4), (4, 9))], 0),
        ([((4, 4), (0, 0)), ((4, 4), (8, 0)), ((4, 4), (4, 0)), ((4, 4), (4, 4))], 1),
        ([((2, 2), (2, 2))], 1),
    ],
)
def test_a_corner_has_its_walls_in_less_than_a_half_turn(walls, corners):
    assert len(corners_of(WallIndex([*box(9, 9), *walls]))) == corners


def test_lines_from_a_corner_cut_the_regions():
    walls = WallIndex(HOOK)
    regions = Regions(walls, corners_of(walls))
    assert len({regions.at(x, y) for x in (1, 11) for y in (1, 11)}) == regions.count == 4
    assert (regions.at(6, 8), regions.at(5, 8)) == (-1, regions.at(1, 1))


@pytest.mark.parametrize("size", [3000, 30_000])
def test_a_large_open_track_gets_no_tables(size):
    track = Track((5, 5), [(size - 5, 5), (size - 5, 9)], [*box(size, size), ((50, 900), (90, 1200))])
    assert region_bound(Racetrack(track).space(Preserve.STATES)).table is None
    assert search(Racetrack(track)).stats.expanded < 1000


def test_a_field_with_a_straight_way_through_gets_no_tables():
    assert region_bound(Racetrack(generate("field", 100, 1)).space(Preserve.STATES)).table is None


def test_a_short_drive_on_a_cluttered_track_gets_no_tables():
    clutter = [((x, x * 37 % 101 + 15), (x + 1, x * 37 % 101 + 16)) for x in range(15, 115)]
    track = Track((3, 3), [(13, 2), (13, 5)], [*box(120, 120), ((7, 0), (7, 12)), *clutter])
    assert region_bound(Racetrack(track).space(Preserve.STATES)).table is None


@pytest.mark.parametrize("size", [1000, 8000])
def test_long_slanted_walls_beside_a_straight_way_get_no_tables_and_no_trial_to_speak_of(size):
    far = size - 10
    walls = [
        wall
        for gap in (4, size // 3)
        for wall in (((10 + gap, 10), (far, far - gap)), ((10, 10 + gap), (far - gap, far)))
    ]
    track = Track((2, 2), [(size - 2, size - 2)] * 2, [*box(size, size), *walls, ((498, 501), (501, 498))])
    with patch.object(choice, "Trial", Spy) as spy:
        assert region_bound(Racetrack(track).space(Preserve.STATES)).table is None
    assert spy.last._statistics.expanded < 3000
    assert spy.granted < 2 * choice.SMALL_WORK


def test_tables_that_would_cost_more_than_the_search_are_given_up():
    lower = [(5, 5), (155, 305), (305, 5)]
    outline = [*lower, *((x, y + 10) for x, y in reversed(lower)), lower[0]]
    domain = Racetrack(Track((6, 12), [(304, 12)] * 2, list(pairwise(outline))))
    with patch.object(choice, "Trial", Spy) as spy:
        assert region_bound(domain.space(Preserve.STATES)).table is None
    spent = spy.last._statistics.expanded + spy.granted / choice.WORK_PER_EXPANSION
    assert 10_000 < spent < 0.8 * search(domain, heuristic="nmoves").stats.expanded


def test_a_circuit_whose_first_layers_are_small_gets_tables():
    assert region_bound(Racetrack(generate("circuit", 160, 77)).space(Preserve.STATES)).table is not None


def test_a_large_track_with_a_detour_gets_tables():
    track = Track((5, 600), [(1195, 600)] * 2, [*box(1200, 1200), ((600, 180), (600, 1020))])
    assert region_bound(Racetrack(track).space(Preserve.STATES)).table is not None


@pytest.mark.parametrize("obstacles", [[], [((50, 50), (70, 90))]])
def test_a_finish_that_is_walled_off_needs_neither_tables_nor_a_search(obstacles):
    walls = [*box(20_000, 20_000), ((600, 0), (600, 20_000)), *obstacles]
    domain = Racetrack(Track((5, 600), [(1195, 600), (1195, 700)], walls))
    result = search(domain, max_expansions=10)
    assert (result.status, result.stats.expanded) == ("unsolvable", 0)
    regions = estimator(domain, "regions")
    assert (regions(((9, 9), (1, 1))), regions(((1194, 600), (0, 0)))) == (inf, 2)


def test_walls_of_length_zero_cut_no_regions():
    walls = WallIndex([*HOOK, ((2, 5), (2, 5)), ((9, 10), (9, 10))])
    assert Regions(walls, corners_of(walls)).count == 4


def test_tables_that_do_not_fit_in_memory_give_way_to_nmoves():
    space = Racetrack(generate("spiral", 3000, 1)).space(Preserve.STATES)
    with Budget(megabytes=Budget().peak_megabytes() + 20):
        assert region_bound(space).table is None


def test_the_limits_cover_the_tables():
    assert search(Racetrack(generate("circuit", 2000, 1)), time_limit=0.1).status == "time-limit"
    assert search(Racetrack(generate("spiral", 8000, 1)), memory_limit=1).status == "memory-limit"


def test_a_search_that_ends_during_the_sweep_has_the_bound_of_nmoves(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(choice.TableBuilder, "prepare", interrupt)
    track = generate("maze", 60, seed=3)
    result = search(Racetrack(track))
    assert (result.status, result.lower_bound) == ("interrupted", h_nmoves((track.start, (0, 0)), track.finish))
