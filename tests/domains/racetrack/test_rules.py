from itertools import product
from math import hypot, inf
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings

from plansearch import InputError, InvalidPlan, estimator, search
from plansearch.domains import racetrack
from plansearch.domains.racetrack import Racetrack, Track, children, crash, h_edist, h_esdist, h_nmoves, h_walldist
from plansearch.domains.racetrack.testing import box, tracks

BEND = racetrack.load(Path(__file__).parents[3] / "examples/tracks/bend.json")
DRIVE = [(4, 5), (5, 6), (5, 8), (6, 10), (8, 12), (11, 13), (15, 13), (19, 12), (22, 11), (24, 10), (25, 9), (25, 8)]


def test_known_moves():
    assert not crash([(8, 12), (10, 13)], BEND.walls)
    assert crash([(8, 12), (9, 14)], BEND.walls)
    expected = [((10, 13), (2, 1)), ((9, 13), (1, 1)), ((11, 14), (3, 2)), ((11, 13), (3, 1))]
    assert children(((8, 12), (2, 2)), BEND.walls) == expected
    assert [state for _, state, _ in Racetrack(BEND).successors(((8, 12), (2, 2)))] == expected


def test_successors_come_in_the_courses_order():
    moves = [tuple(move) for move, _, _ in Racetrack(BEND).successors(((4, 5), (0, 0)))]
    assert moves == [(0, 0), (0, -1), (0, 1), (-1, 0), (-1, -1), (-1, 1), (1, 0), (1, -1), (1, 1)]


def test_the_courses_next_states_and_goal_test():
    assert racetrack.next_states(((4, 5), (0, 0)), BEND.walls)[:2] == [((4, 5), (0, 0)), ((4, 4), (0, -1))]
    states = [((25, 8), (0, 0)), [[26, 8], [0, 0]], ((25, 8), (0, 1)), ((27, 8), (0, 0))]
    assert [racetrack.goal_test(state, BEND.finish[::-1]) for state in states] == [True, True, False, False]


def test_the_example_takes_ten_moves():
    result = search(Racetrack(BEND), heuristic="nmoves")
    assert (result.cost, result.optimal, result.stats.expanded) == (10, True, 34)


@settings(max_examples=40)
@given(tracks(max_size=8))
def test_the_packed_space_equals_the_plain_rules(track):
    domain = Racetrack(track)
    seen, pending = {domain.initial_state()}, [domain.initial_state()]
    while pending:
        state = pending.pop()
        following = [child for _, child, _ in domain.successors(state)]
        assert following == children(state, track.walls)
        pending += set(following) - seen
        seen.update(following)


@pytest.mark.parametrize("finish", [((0, 0), (0, 0)), ((3, 0), (-2, 0)), ((1, 1), (1, 4))])
def test_nmoves_is_exact_without_walls(finish):
    axes = []
    for ends in zip(*finish, strict=True):
        backwards = nx.DiGraph(
            ((x + u + a, u + a), (x, u)) for x, u, a in product(range(-60, 61), range(-9, 10), (-1, 0, 1))
        )
        goals = {(x, 0) for x in range(min(ends), max(ends) + 1)}
        axes.append(nx.multi_source_dijkstra_path_length(backwards, goals))
    for x, u, (y, v) in product(range(-25, 26), range(-7, 8), [(0, 0), (2, 0), (-9, 3)]):
        assert h_nmoves(((x, y), (u, v)), finish, []) == max(axes[0][x, u], axes[1][y, v])


def test_nmoves_is_the_cost_on_an_open_floor():
    track = Track((30, 30), [(41, 22), (41, 25)], box(70, 70))
    assert search(Racetrack(track), "bf").cost == h_nmoves((track.start, (0, 0)), track.finish, [])


def test_edist_and_esdist():
    finish = [(26, 8), (24, 8)]
    assert h_edist(((21, 4), (3, 4)), finish, []) == 5
    assert h_esdist(((21, 4), (3, 4)), finish, []) == 10
    assert h_esdist(((25, 28), (3, 4)), finish, []) == 21


@settings(max_examples=25)
@given(tracks(max_size=8))
def test_walldist_follows_its_definition(track):
    width, height = max(end for wall in track.walls for end in wall)
    points = list(product(range(width + 1), range(height + 1)))
    graph = nx.DiGraph()
    graph.add_node("finish")
    for a, b in product(points, points):
        run, step = crash([b, b], [track.finish]), max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1
        if (run or step) and not crash([a, b], track.walls):
            graph.add_edge(b, a, weight=hypot(a[0] - b[0], a[1] - b[1]))
            if run:
                graph.add_edge("finish", b, weight=0)
    distance = nx.single_source_dijkstra_path_length(graph, "finish").get(track.start, inf)
    x, y = track.start
    penalty = 5 if crash([(x, y), (x + 3, y - 6)], track.walls) else 0
    assert h_walldist(((x, y), (0, 0)), track.finish, track.walls) == pytest.approx(distance)
    assert estimator(Racetrack(track), "walldist")(((x, y), (3, -4))) == pytest.approx(max(distance + 0.6 + penalty, 6))


def test_the_courses_main_takes_lists_and_the_courses_heuristics():
    problem = [list(BEND.start), [list(end) for end in BEND.finish], [list(wall) for wall in BEND.walls]]
    states = racetrack.main(problem, "a*", lambda state, finish, walls: h_nmoves(state, finish, [*walls, finish]))
    assert (len(states), states[0], states[-1][1]) == (11, ((4, 5), (0, 0)), (0, 0))
    assert search(Racetrack(BEND), "a*", h_nmoves).optimal


def test_the_courses_main_shows_its_picture(monkeypatch):
    from matplotlib import pyplot

    titles = []
    monkeypatch.setattr(pyplot, "show", lambda: titles.append(pyplot.gcf().texts[0].get_text()))
    racetrack.main(BEND, "gbf", h_walldist, draw=1, title="Lesson 3")
    assert racetrack.main(["Bend", BEND.start, BEND.finish, BEND.walls], "none", None, draw=1) is None
    pyplot.close("all")
    assert titles == ["Lesson 3", "Bend"]


def test_the_courses_main_writes_a_picture_and_refuses_a_bad_name_before_it_searches(tmp_path):
    assert len(racetrack.main(BEND, "a*", h_nmoves, draw=tmp_path / "bend.html", title="Lesson 4")) == 11
    assert "Lesson 4" in (tmp_path / "bend.html").read_text()
    for name in ("mine.py", "absent/bend.png"):
        with pytest.raises(InputError, match=name):
            racetrack.main(BEND, "a*", lambda *_: 1 / 0, draw=str(tmp_path / name))


def validate(path):
    domain = Racetrack(BEND)
    return domain.validate([str(move) for move in domain.actions_along(path)])


def test_the_validator_accepts_a_legal_path():
    assert validate([*DRIVE, (25, 8)]) == 12


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (DRIVE, "must stop"),
        (DRIVE[1:], "does not begin"),
        (DRIVE[:1], "not on the finish"),
        ([(4, 5), (6, 5)], r"step 1.*more than 1"),
        ([(4, 5), (5, 5), (7, 5), (10, 5)], r"step 3.*crashes into the wall from \(10, 0\)"),
        ([((4, 5), (0, 0)), ((5, 5), (0, 0))], "should have the velocity"),
    ],
)
def test_the_validator_names_the_fault(path, reason):
    with pytest.raises(InvalidPlan, match=reason):
        validate(path)


def test_what_is_not_a_track_is_named():
    with pytest.raises(InputError, match=r"Track\(start, finish, walls\)"):
        Racetrack([BEND.start, BEND.finish, BEND.walls])
    with pytest.raises(InputError, match=r"\[start, finish, walls\]"):
        racetrack.main([BEND.start, BEND.finish], "a*", h_nmoves)


def test_walls_that_crowd_into_one_cell_of_the_index_may_be_those_that_enclose():
    far_off = [[(30_000, 30_000), (30_000, 30_000)]]
    assert Track((5, 5), [(7, 7)] * 2, box(9, 9)[:3] * 20 + box(9, 9) + far_off).start == (5, 5)
    with pytest.raises(InputError, match="do not enclose"):
        Track((5, 5), [(7, 7)] * 2, box(9, 9)[:3] * 20 + far_off)
