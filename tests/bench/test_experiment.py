"""Which runs an experiment consists of, and when two runs are the same."""

import shutil

import pytest

from plansearch import InputError
from plansearch.bench import Configuration, Experiment, combinations, read_experiment
from tests.bench.programs import EXAMPLES

TRACK = "[(1, 1), [(2, 1), (2, 1)], [[(0, 0), (9, 0)], [(9, 0), (0, 9)], [(0, 9), (0, 0)]]]"


def names(configurations):
    return [run.configuration.name for run in Experiment("racetrack", ["bend.json"], configurations).runs()]


def problems(domain, *words):
    return {run.name: run.problem.inputs for run in Experiment(domain, words).runs()}


def keys(heuristic="code/h.py:h", problem="bend.json", **settings):
    [run] = Experiment("racetrack", [problem], [Configuration("a*", heuristic)], **settings).runs()
    return run.key


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("configurations", "expected"),
    [
        (combinations(), ["a*"]),
        (combinations(["bf", "gbf"], ["edist", "nmoves"]), ["bf", "gbf edist", "gbf nmoves"]),
        (combinations(["AStar", "a*"], ["EDIST", "edist"]), ["a* edist"]),
        (combinations(fast=True), ["fast"]),
        (combinations([], ["edist"], fast=True), ["fast edist"]),
        (combinations(["a*"], ["edist"], fast=True), ["a* edist", "fast"]),
        (
            combinations(["uc", "wastar", "beam"], weights=[1.5, 3], widths=[7]),
            ["uc", "wastar(1.5)", "wastar(3)", "beam(7)"],
        ),
    ],
)
def test_combinations(folder, configurations, expected):
    assert names(configurations) == expected


def test_equal_names_get_their_folders(folder):
    write(folder, {"a/h.py": "", "b/h.py": "", "b/g.py": "", "a/p.json": "", "b/p.json": "", "b/q.json": ""})
    assert names(combinations([], ["a/h.py:h", "b/h.py:h", "b/g.py:h"])) == ["a* a/h.py:h", "a* b/h.py:h", "a* g.py:h"]
    assert list(problems("racetrack", "a", "b", "./b/q.json")) == ["a/p", "b/p", "q"]


def test_a_course_file_stands_for_all_its_tracks(folder):
    write(folder, {"course.py": f"one = {TRACK}\ntwo = {TRACK}"})
    assert problems("racetrack", "course.py") == {"one": ("course.py:one",), "two": ("course.py:two",)}


def test_a_scenario_file_stands_for_all_its_lines(folder):
    scenarios = "version 1\n0\tm.map\t3\t1\t0\t0\t2\t0\t2\n0\tm.map\t3\t1\t1\t0\t2\t0\t1\n"
    write(folder, {"m.map": "type octile\nheight 1\nwidth 3\nmap\n...\n", "m.scen": scenarios})
    runs = Experiment("grid", ["m.scen"], options={"headings": "8"}).runs()
    assert [run.problem.options for run in runs] == [
        {"headings": "8", "start": start, "goal": "2,0"} for start in ("0,0", "1,0")
    ]


def test_a_users_domain_takes_words_folders_or_nothing(folder):
    write(folder, {"d.py": "", "set/x.txt": "", "set/.hidden": ""})
    assert problems("d.py:D") == {"D": ()}
    long = "7" * 300
    assert problems("d.py:D", long, "set", ("3", "4")) == {long: (long,), "x": ("set/x.txt",), "3 4": ("3", "4")}


CODE = {
    "code/h.py": "import json, near\ndef h(state):\n    from kit.deep import x",
    "code/near.py": "import far, h",
    "code/far.py": "",
    "code/kit/__init__.py": "",
    "code/kit/deep.py": "from . import deeper",
    "code/kit/deeper.py": "",
}


@pytest.mark.parametrize("file", [*CODE, "bend.json", "table.txt"])
def test_an_edit_to_any_file_makes_another_run(folder, file):
    write(folder, {**CODE, "table.txt": ""})
    before = keys(include=["table.txt"])
    write(folder, {file: (folder / file).read_text() + "\n\n"})
    assert keys(include=["table.txt"]) != before


def test_limits_and_names_in_a_file_make_another_run(folder):
    write(folder, CODE)
    others = [
        keys(time_limit=1),
        keys(memory_limit=99),
        keys(max_expansions=5),
        keys(cold_start=True),
        keys("code/h.py:g"),
    ]
    assert len({keys(), *others}) == 6


def test_moving_files_or_editing_others_makes_the_same_run(folder):
    write(folder, CODE)
    before = keys()
    (folder / "code").rename("moved")
    write(folder, {"moved/unused.py": "1"})
    (folder / "renamed.json").write_bytes((folder / "bend.json").read_bytes().replace(b"\n", b"\r\n"))
    assert keys("moved/h.py:h", "renamed.json", time_limit=60) == before


def test_copies_of_a_problem_are_runs_of_their_own(folder):
    shutil.copy("bend.json", "copy.json")
    assert len({run.key for run in Experiment("racetrack", ["."]).runs()}) == 2


def test_the_example_file_is_the_courses_experiment(folder):
    runs = read_experiment(EXAMPLES / "course.toml").runs()
    assert len(runs) == 11 * len(list((EXAMPLES / "tracks").glob("*.json")))


def test_a_files_paths_are_relative_to_it(folder):
    text = """\ufeffdomain = "d.py:D"\r
        Problems = ["p.txt", "12", ["p.txt", 3]]
        time_limit = inf
        [[configurations]]
        name = "mine"
        heuristic = "h.py:h"
    """
    write(folder, {"e/e.toml": text, "e/d.py": "", "e/h.py": "", "e/p.txt": ""})
    assert read_experiment("e/e.toml") == Experiment(
        "e/d.py:D",
        ["e/p.txt", "12", ["e/p.txt", "3"]],
        [Configuration(heuristic="e/h.py:h", name="mine")],
        time_limit=None,
        include=[],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("domain = ", "not valid TOML"),
        ("", "say which domain"),
        ("strategys = []", "did you mean strategies"),
        ("time-limit = '5G'", "'5G' is not a time"),
        ("time-limit = true", "time-limit takes a number, .* not True"),
        ("heuristics = [1]", "heuristics takes text"),
        ("domain = 'racetrack'\n[[configurations]]\nweigth = 2", "did you mean weight"),
    ],
)
def test_a_faulty_file_names_the_cause(folder, text, cause):
    write(folder, {"e.toml": text})
    with pytest.raises(InputError, match=f"e.toml: .*{cause}"):
        read_experiment("e.toml")


PDDL = {
    "domain.pddl": "(define (domain d))",
    "other.pddl": "(define (domain d))",
    "p1.pddl": "(define (problem p))",
    "p2.pddl": "(define (problem p))",
    "far/p3.pddl": "(define (problem p))",
    "ipc/p01-a.pddl": "(define (problem p))",
    "ipc/p01-domain.pddl": "(define (domain d))",
    "ipc/p02-a.pddl": "(define (problem p))",
    "ipc/p02-domain.pddl": "(define (domain d))",
}
IPC = ["ipc/p01-domain.pddl ipc/p01-a.pddl", "ipc/p02-domain.pddl ipc/p02-a.pddl"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("domain.pddl p1.pddl far/p3.pddl", ["domain.pddl p1.pddl", "domain.pddl far/p3.pddl"]),
        ("other.pddl p1.pddl p2.pddl", ["other.pddl p1.pddl", "other.pddl p2.pddl"]),
        ("p1.pddl p2.pddl", ["domain.pddl p1.pddl", "domain.pddl p2.pddl"]),
        ("p1.pddl domain.pddl", ["domain.pddl p1.pddl"]),
        ("domain.pddl far", ["domain.pddl far/p3.pddl"]),
        ("ipc", IPC),
        ("ipc/p01-a.pddl ipc/p01-domain.pddl ipc/p02-a.pddl ipc/p02-domain.pddl", IPC),
        (" ".join(IPC), IPC),
    ],
)
def test_each_pddl_problem_gets_its_domain_file(folder, words, expected):
    write(folder, PDDL)
    assert [" ".join(inputs) for inputs in problems("strips", *words.split()).values()] == expected


def test_a_domain_file_that_no_problem_would_get_is_refused(folder):
    write(folder, PDDL)
    with pytest.raises(InputError, match=r"other\.pddl: there are no problems in it"):
        problems("strips", "p1.pddl", "other.pddl")


def write_experiment(folder, text):
    (folder / "study/tracks").mkdir(parents=True)
    shutil.copy(folder / "bend.json", folder / "study/tracks")
    (folder / "study/e.toml").write_text(text)
    return "study/e.toml"


def test_a_path_written_on_windows_is_found(folder):
    file = write_experiment(folder, "domain = 'racetrack'\nproblems = ['tracks\\bend.json']")
    assert read_experiment(file).problems == ["study/tracks/bend.json"]


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ("tracks\\bend.json", "write paths with /"),
        ("tracks\\slalom.json", "write paths with /"),
        ("bend.json", "study/bend.json: there is no such file"),  # though the current folder has one
    ],
)
def test_a_wrong_path_in_a_toml_file_is_refused(folder, problem, cause):
    with pytest.raises(InputError, match=cause):
        read_experiment(write_experiment(folder, f'domain = "racetrack"\nproblems = ["{problem}"]')).runs()


def test_an_option_is_not_taken_for_a_folder_of_its_name(folder):
    file = write_experiment(folder, "domain = 'strips'\noptions = { direction = 'regression' }")
    (folder / "study/regression").mkdir()
    assert read_experiment(file).options == {"direction": "regression"}
