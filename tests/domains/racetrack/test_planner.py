import pickle
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from plansearch import FunctionDomain, InputError, Planner, search
from plansearch.domains.racetrack import Racetrack, Track, crash, domain, goal_test, h_nmoves, load, next_states
from plansearch.domains.racetrack.generator import generate
from plansearch.domains.racetrack.heuristics.corners import racing_line
from plansearch.domains.racetrack.heuristics.regions import choice
from plansearch.domains.racetrack.testing import box, tracks

DATA = Path(__file__).parent / "data"
HOOK = Track((2, 2), [(9, 2), (9, 4)], [*box(12, 12), ((6, 0), (6, 8))])


@pytest.fixture
def built(monkeypatch):
    """Counts what the set-up makes."""
    counts = Counter()

    def count(module, name):
        make = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *arguments: counts.update([name]) or make(*arguments))

    for module, name in [(domain, "WallIndex"), (choice, "corners_of"), (choice, "Regions"), (choice, "Trial")]:
        count(module, name)
    return counts


@settings(max_examples=30)
@given(tracks(max_size=9, max_obstacles=5), st.randoms(use_true_random=True), st.sampled_from([0, 99]))
def test_a_planner_agrees_with_a_blind_search_of_each_problem(track, random, long_straight):
    width, height = max(end for wall in track.walls for end in wall)
    free = [(x, y) for x in range(1, width) for y in range(1, height) if not crash([(x, y)] * 2, track.walls)]
    assume(len(free) > 3)
    planners = [Planner(Racetrack(track), fast=fast) for fast in (False, True)]
    finish = None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choice, "LONG_STRAIGHT", long_straight)  # tables with and without pruning
        for _ in range(12):
            start = random.choice(free), (random.randint(-3, 3), random.randint(-3, 3))
            finish = [random.choice(free)] * 2 if random.random() < 0.2 else finish
            truth = search(Racetrack(track), "bf", start=start, goal=finish, explain=False)
            optimal, fast = (planner.search(start, finish) for planner in planners)
            assert (optimal.status, optimal.cost, fast.status) == (truth.status, truth.cost, truth.status)


@pytest.mark.parametrize("start", [((1, 1), (3, 2)), ((3, 9), (3, 0)), ((5, 3), (4, 0)), ((9, 3), (0, 1))])
def test_a_moving_start_follows_the_plain_rules(start):
    plain = FunctionDomain(
        start, lambda state: next_states(state, HOOK.walls), lambda state: goal_test(state, HOOK.finish)
    )
    result = search(Racetrack(HOOK), start=start)
    assert (result.cost, result.domain.initial_state()) == (search(plain, "bf").cost, start)
    assert pickle.loads(pickle.dumps(result)).domain.initial_state() == start


def test_replanning_along_a_drive_builds_nothing(built):
    planner = Planner(Racetrack(generate("spiral", 40, seed=1)))
    drive = planner.search()
    planner.search(drive.states[1])
    built.clear()
    costs = [planner.search(state).cost for state in drive.states[2::3]]
    assert (costs, built) == (list(range(drive.cost - 2, -1, -3)), {})


def test_a_table_goes_on_to_a_further_start_and_another_finish_keeps_the_regions(built):
    track = generate("spiral", 60, seed=1)
    fresh = search(Racetrack(track))
    planner = Planner(Racetrack(track))
    built.clear()
    planner.search(fresh.states[-40])
    assert planner.search().stats.expanded < 1.1 * fresh.stats.expanded
    assert (
        planner.search(goal=fresh.states[90][0]).cost == search(Racetrack(track), "bf", goal=fresh.states[90][0]).cost
    )
    assert (built["corners_of"], built["Regions"], built["Trial"]) == (1, 1, 3)


def test_a_start_that_the_first_cannot_reach_gets_a_table_of_its_own():
    walls = [*box(90, 40), ((20, 0), (20, 40)), ((55, 0), (55, 34)), ((5, 5), (9, 9))]
    planner, other_side = Planner(Racetrack(Track((2, 2), [(80, 2), (80, 4)], walls))), ((25, 3), (1, 1))
    assert planner.search().status == "unsolvable"
    result, blind = planner.search(other_side), planner.search(other_side, heuristic="nmoves")
    assert result.cost == blind.cost
    assert result.stats.expanded < blind.stats.expanded / 10


def test_the_routes_of_corners_stay_while_the_finish_does():
    space = Racetrack(HOOK).space(None)
    evaluator = racing_line.RacingLine(space)
    places = evaluator.waypoints.places
    for start, finish, is_kept in [(((3, 9), (1, 0)), HOOK.finish, True), (((9, 9), (0, 0)), ((2, 2), (2, 2)), False)]:
        space.set_ends(start, finish)
        assert evaluator.restart()
        assert (evaluator.waypoints.places is places) == is_kept
        assert evaluator.evaluate(space.start(), -1, -1) == racing_line.RacingLine(space).evaluate(
            space.start(), -1, -1
        )


@pytest.mark.parametrize("heuristic", ["walldist", "esdist", lambda state, finish, walls: h_nmoves(state, finish)])
def test_other_heuristics_aim_at_the_new_finish(heuristic):
    planner, finish = Planner(Racetrack(HOOK), "gbf", heuristic), [(2, 10), (3, 10)]
    planner.search()
    fresh = search(Racetrack(Track(HOOK.start, finish, HOOK.walls)), "gbf", heuristic)
    result = planner.search(goal=finish, heuristic=heuristic)
    assert (result.states, result.stats.expanded) == (fresh.states, fresh.stats.expanded)


def test_a_goal_may_be_a_function():
    result = search(Racetrack(HOOK), start=((3, 9), (2, 0)), goal=lambda state: state[0][0] >= 9)
    assert (result.cost, result.states[0]) == (2, ((3, 9), (2, 0)))


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"start": ((6, 3), (0, 0))}, "lies on a wall"),
        ({"start": ((20, 3), (0, 0))}, "do not enclose"),
        ({"start": ((2, 2), (0.5, 0))}, "whole numbers"),
        ({"start": ((2, 2), (40_000, 0))}, "from -1000 to 1000"),
        ({"start": "here"}, "must be a state"),
        ({"goal": [(6, 1), (6, 5)]}, "lies on a wall"),
        ({"goal": (40, 2)}, "off the track"),
        ({"goal": [(1, 1), (2, 3)]}, "slanted"),
    ],
)
def test_bad_ends_are_refused(ends, cause):
    planner = Planner(Racetrack(HOOK))
    with pytest.raises(InputError, match=cause):
        planner.search(**ends)
    assert planner.search().cost == search(Racetrack(HOOK)).cost


@pytest.mark.parametrize(
    ("track", "start", "cause"),
    [
        (load(DATA / "sealed-by-crossing-walls.json"), None, "is walled off: every way"),
        (Track((2, 2), [(6, 1), (6, 5)], HOOK.walls), None, "is walled off: each of its points"),
        (Track((1, 1), [(7, 1)] * 2, [*box(8, 2), ((4, 1), (4, 1))]), None, "not walled off, but no straight moves"),
        (HOOK, ((4, 3), (5, 0)), "not walled off, but from the velocity (5, 0)"),
    ],
)
def test_the_notes_say_why_there_is_no_plan(track, start, cause):
    [note] = search(Racetrack(track), start=start).notes
    assert cause in note


def test_the_reachable_area_goes_through_a_slit_and_stops_at_a_wall():
    walls = [*box(12, 6), ((4, 0), (4, 2)), ((4, 3), (4, 6)), ((8, 0), (8, 6))]
    area = Racetrack(Track((1, 1), [(10, 2)] * 2, walls)).scene().reachable()
    assert ["".join(".#"[int(each)] for each in row) for row in area.mask[:2]] == [".............", ".###.###....."]
