import json
import re
from pathlib import Path

import pytest

from plansearch import InputError, search
from plansearch.domains.racetrack import Racetrack, Track, dumps, load
from plansearch.domains.racetrack.model import MAX_COORDINATE, MAX_WALLS
from plansearch.domains.racetrack.testing import box

DATA = Path(__file__).parent / "data"
YARD = Track((2, 2), [(9, 2), (9, 4)], box(12, 12))
YARD_LIST = [YARD.start, YARD.finish, list(YARD.walls)]
COSTS = {
    "starts-on-finish.json": 0,
    "finish-is-a-point.json": 6,
    "finish-written-backwards.json": 6,
    "sealed-off.json": None,
    "sealed-by-crossing-walls.json": None,
    "gap-with-no-grid-point.json": 11,
    "point-wall-in-the-way.json": None,
    "only-a-long-move-gets-through.json": 11,
    "wall-in-line-with-the-move.json": 6,
    "saved-on-windows.json": 6,
    "course_form.py:yard": 6,
    "course_form.py": 6,
}
REFUSALS = {
    "course_form.py:garden": "it has yard",
    "slanted-finish.json": "horizontal or vertical",
    "start-on-a-wall.json": "lies on a wall",
    "negative-coordinate.json": "wall 5 has the coordinate -3",
    "fractional-coordinate.json": r"2\.5",
    "walls-leave-a-side-open.json": "do not enclose",
    "no-finish.json": 'no "finish"',
    "absurd-size.json": "1000000000000",
    "absent.json": "No such file",
}


@pytest.mark.parametrize("name", COSTS)
def test_odd_tracks_are_solved_right(cli, name):
    optimal, fast = (cli("solve", "racetrack", DATA / name, "--json", *more) for more in ([], ["--fast"]))
    assert (optimal.json["cost"], optimal.json["optimal"]) == (COSTS[name], COSTS[name] is not None)
    assert optimal.exit_code == fast.exit_code == (11 if COSTS[name] is None else 0)


@pytest.mark.parametrize("name", REFUSALS)
def test_faulty_tracks_are_refused(cli, name):
    outcome = cli("solve", "racetrack", DATA / name, "--json")
    assert (outcome.exit_code, outcome.json["status"]) == (2, "bad-input")
    assert re.search(f"{name.partition(':')[0]}: .*{REFUSALS[name]}", outcome.stderr)


@pytest.mark.parametrize("change", [str.upper, lambda text: text.replace("[2, 2]", "[2.0, 2.0]"), "\n\n{}\n\n".format])
def test_a_track_reads_however_it_is_typed(tmp_path, change):
    (tmp_path / "yärd.JSON").write_text(change(dumps(YARD)), newline="\r\n", encoding="utf-8-sig")
    assert load(tmp_path / "yärd.JSON") == YARD


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.json", "", "empty"),
        ("t.txt", "#S.F#", "a track is an object"),
        ("t.json", '{\n"start": [1, 1],,}', r"t\.json:2:\d+: not valid JSON"),
        ("t.json", "[" * 100_000, "nesting"),
        ("t.json", '{"start": [1, 1], "Start": [2, 2]}', "twice"),
        ("t.json", '{"start": [1, true], "finish": 0, "walls": 0}', "True"),
        ("t.json", '{"start": [1, NaN], "finish": 0, "walls": 0}', "nan"),
        ("t.json", '{"start": [1, 1], "finish": [1, 1], "walls": []}', "must be a point"),
        ("t.json", '{"start": [1, 1], "finish": [[1, 1], [1, 1]], "walls": []}', "enclose"),
        ("t.py", "\nyard = [(1, 1), line, walls]", r"t\.py:2: .*never run"),
        ("t.py", "yard = [(1, 1)", "not valid Python"),
    ],
    ids=lambda value: value[:30],
)
def test_malformed_files_get_their_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        load(tmp_path / name)


@pytest.mark.parametrize(
    "later",
    [
        "t[2].append([(5, 0), (5, 12)])",
        "t[0] = (3, 3)",
        "t[2] += [[(5, 0), (5, 12)]]",
        "del t[2][0]",
        "t = t[:2] + [[]]",
        "if True: t = [(3, 3), [(4, 4), (4, 4)], []]",
        "from others import t",
        "walls = t[2]; walls.pop()",
        "start, finish, walls = t; walls += []",
        "u = t[:]; u[2].clear()",
        "u = [(3, 3), t[1], t[2]]; u[2].clear()",
        "for each in [t]: each[0] = (3, 3)",
        "def close(track): track[2].append(0)\nclose(t)",
        "for name, each in {'t': t}.items(): each[2].append(0)",
        "for number, each in enumerate([t] + []): each[2].append(0)",
        "for walls in [each[2] for each in (t,)]: walls.clear()",
        "tracks = {}; tracks['t'] = t; tracks.get('t')[2].pop()",
        "tracks = []; tracks.append(t); tracks[0][2].pop()",
        "walls().pop()\ndef walls(): return t[2]",
        "def reset(): global t; t = 0",
    ],
)
def test_a_course_track_that_changes_later_is_refused(tmp_path, later):
    (tmp_path / "t.py").write_text(f"t = {YARD_LIST}\n{later}\n")
    with pytest.raises(InputError, match=r"t\.py:2: this changes t"):
        load(f"{tmp_path}/t.py:t")


@pytest.mark.parametrize(
    "later",
    [
        "racetrack.main(t, 'a*', h); print(t[0], [t for t in range(3)])",
        "u = copy.deepcopy(t); u[2].append(0)",
        "u = list(t); u[0] = (3, 3)",
        "tracks = [t]; tracks.append(0)",
        "def other(): t = 0",
        "walls = t[2] + []; walls.append(0)",
        "times = {}\nfor name, each in {'t': t}.items(): times[name] = solve(each)",
        f"t[0] = (3, 3)\nt = {['The yard', *YARD_LIST]}",
    ],
    ids=lambda value: value[:30],
)
def test_statements_that_leave_a_course_track_alone_are_passed_over(tmp_path, later):
    (tmp_path / "t.py").write_text(f"t = {YARD_LIST}\n{later}\n")
    assert load(f"{tmp_path}/t.py:t") == YARD


def test_a_file_saved_as_utf_16_is_refused_by_cause(tmp_path):
    (tmp_path / "t.json").write_text(dumps(YARD), encoding="utf-16")
    with pytest.raises(InputError, match="save the file as UTF-8"):
        load(tmp_path / "t.json")


def test_a_gap_is_told_by_its_loose_ends():
    with pytest.raises(InputError, match=r"no other wall: \(0, 9\), \(0, 1\)\)"):
        Track((2, 2), [(3, 3), (3, 3)], [*box(9, 9)[:2], [(9, 9), (1, 9)], [(1, 9), (0, 9)], [(0, 0), (0, 1)]])


def test_too_many_walls_are_refused():
    with pytest.raises(InputError, match=f"the limit is {MAX_WALLS}"):
        Track((1, 1), [(2, 2), (2, 2)], [None] * (MAX_WALLS + 1))


def test_the_far_corner_of_the_largest_track():
    far = MAX_COORDINATE
    track = Track((far - 30, far - 9), [(far - 1, far - 1)] * 2, box(far, far))
    result = search(Racetrack(track))
    assert (result.cost, result.states[-1]) == (11, ((far - 1, far - 1), (0, 0)))


def test_a_written_track_reads_back():
    assert Track(**json.loads(dumps(YARD))) == YARD
