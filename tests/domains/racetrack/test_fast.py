import pytest
from hypothesis import given, settings

from plansearch import search
from plansearch.domains.racetrack import Racetrack, Track
from plansearch.domains.racetrack.generator import KINDS, generate
from plansearch.domains.racetrack.heuristics.corners.racing_line import Axis
from plansearch.domains.racetrack.testing import box, tracks
from plansearch.problems.heuristics import estimator


@settings(max_examples=150)
@given(tracks(max_obstacles=6))
def test_it_finds_a_plan_exactly_where_there_is_one(track):
    fast, exact = search(Racetrack(track), fast=True), search(Racetrack(track), "bf")
    assert fast.status == exact.status
    assert exact.cost is None or fast.cost >= exact.cost


@pytest.mark.parametrize("kind", KINDS)
def test_plans_are_near_the_optimum_after_few_expansions(kind):
    for seed in range(3):
        domain = Racetrack(generate(kind, 100, seed))
        fast = search(domain, fast=True)
        assert fast.cost <= 1.15 * search(domain).cost
        assert fast.stats.expanded < (8 + 8 + 24) * fast.cost  # the shares of its three searches


def test_a_field_on_which_wide_beams_crash_is_still_driven_well():
    domain = Racetrack(generate("field", 1000, 100))
    assert search(domain, fast=True).cost <= 1.2 * estimator(domain, "nmoves")(domain.initial_state())


def test_the_estimate_knows_of_the_bend_ahead():
    estimate = estimator(Racetrack(Track((5, 5), [(2, 15), (2, 17)], [*box(100, 20), ((0, 10), (90, 10))])), "corners")
    assert estimate(((70, 5), (5, 0))) < estimate(((70, 5), (1, 0))) < estimate(((70, 5), (9, 0)))
    assert estimate(((2, 16), (0, 0))) == 0


@pytest.mark.parametrize("kind", ["spiral", "circuit", "field"])
def test_a_huge_track_is_driven_at_speeds_that_crash_the_first_beam(kind):
    assert search(Racetrack(generate(kind, 30_000, 2)), fast=True, max_expansions=50_000).status == "solved"


@pytest.mark.parametrize("heuristic", ["nmoves", "walldist", "blind"])
def test_the_strategy_takes_any_heuristic(heuristic):
    assert search(Racetrack(generate("spiral", 24, 1)), fast=True, heuristic=heuristic).status == "solved"


def test_a_finish_that_is_walled_off_ends_the_search_on_a_large_track():
    track = Track((5, 600), [(1195, 600)] * 2, [*box(2000, 2000), ((600, 0), (600, 2000))])
    assert search(Racetrack(track), fast=True, max_expansions=20_000).status == "unsolvable"


def test_anytime_ends_at_the_optimum():
    domain = Racetrack(generate("circuit", 60, 4))
    result = search(domain, "anytime")
    assert (result.cost, result.optimal) == (search(domain).cost, True)


def test_an_axis_obeys_the_laws_of_motion():
    axis = Axis()
    axis.set_direction(1)
    assert (axis.race_to(50, 99), axis.arrival) == (10, 10)
    assert (axis.race_to(100, 0), axis.arrival) == (20, 0)
    assert axis.stop_within(100, 120) == 20
    axis.wait_for(0, 10, 99, 99)  # back off, then run up
    assert axis.velocity == pytest.approx(10 * (2**0.5 - 1))
