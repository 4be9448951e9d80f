"""A class's files in one command: whatever one of them does costs only its own row."""

from pathlib import Path

import pytest

from plansearch.bench import Report, read_experiment, read_rows
from plansearch.user_code import load_reference
from plansearch.verify import running

HEAD = "import racetrack, helpers\ndef h(state, finish, walls):\n    "
CLASS = {
    "good": HEAD + "return racetrack.h_nmoves(state, finish, walls) * helpers.WEIGHT",
    "weak": HEAD + "return helpers.WEIGHT",
    "greedy": HEAD + "return racetrack.h_nmoves(state, finish, walls) * helpers.WEIGHT",
    "slow": HEAD + "return sum(range(10**6)) * 0",
    "hanging": HEAD + "while True: pass",
    "raising": HEAD + "return {}[state]",
    "half": HEAD + "return 1 // (len(walls) == 4)",
    "crashing": HEAD + "import os; os._exit(7)",
    "syntax": HEAD + "return (",
    "misnamed": "def heuristic(state): return 0",
}
WEIGHTS = {"weak": 0, "greedy": 50}
BOX = "[[(0, 0), (12, 0)], [(12, 0), (12, 12)], [(12, 12), (0, 12)], [(0, 12), (0, 0)]]"
TRACKS = f"open = [(2, 2), [(9, 2), (9, 3)], {BOX}]\nbent = [(2, 2), [(9, 2), (9, 3)], {BOX[:-1]}, [(6, 0), (6, 8)]]]"


@pytest.fixture
def submissions(folder):
    Path("tracks.py").write_text(TRACKS)
    Path("helpers.py").write_text("raise SystemExit")
    for name, source in CLASS.items():
        Path("class", name).mkdir(parents=True)
        Path("class", name, "proj1.py").write_text(source)
        Path("class", name, "helpers.py").write_text(f"WEIGHT = {WEIGHTS.get(name, 1)}")


def ranking(outcome):
    lines = [line.split() for line in outcome.stdout.partition("\n\n")[0].splitlines()[2:]]
    return [(line[1].split("/")[1], line[2]) for line in lines]


@pytest.mark.slow
def test_ten_files_are_graded_and_the_worst_change_no_other_row(submissions, cli):
    words = ["bench", "racetrack", "tracks.py", "-H", "class/*/proj1.py:h", "--cpu-limit", "200ms"]
    outcome = cli(*words, "--table", "grades.md", "--table", "grades.tex")
    ranked = ranking(outcome)
    assert (outcome.exit_code, len(ranked)) == (0, 10)
    assert ranked[:4] == [("good", "2/2"), ("weak", "2/2"), ("greedy", "2/2"), ("half", "1/2")]
    assert "KeyError: ((2, 2), (0, 0)) (class/raising/proj1.py:3)" in outcome.stdout
    assert "was never closed (class/syntax/proj1.py:3)" in outcome.stdout
    assert r"| a\* class/good/proj1.py:h | 2/2 | 0 | 2.00 |" in Path("grades.md").read_text()
    assert r"a{*} class/half/proj1.py:h & 1/2 & 0 & 1.00 &" in Path("grades.tex").read_text()
    [hanging, _] = Report(read_rows("runs.jsonl")).configurations["a* class/hanging/proj1.py:h"]
    assert (hanging.status, hanging.expanded, hanging.cpu_limit, hanging.time_limit) == ("time-limit", 0, 0.2, 10)
    assert hanging.message == "The CPU limit of 0.2 s ended the search."
    assert hanging.cpu_seconds >= 0.2

    for worst in ("half", "syntax"):
        Path("class", worst, "proj1.py").unlink()
    assert ranking(cli(*words)) == [each for each in ranked if each[0] not in ("half", "syntax")]


@pytest.mark.slow
def test_ten_files_are_checked_in_one_table(submissions, cli, monkeypatch):
    monkeypatch.setattr(running, "PATIENCE_SECONDS", 0.5)
    Path("class/slow/proj1.py").write_text("import sys\ndef h(state): sys.exit(0)")
    outcome = cli("check", "racetrack", "tracks.py", "-H", "class/*/proj1.py:h", "--table", "t.md")
    rows = [line.split(" | ") for line in Path("t.md").read_text().splitlines()[2:]]
    assert {row[0].split("/")[1]: (row[1], row[2]) for row in rows} == {
        **dict.fromkeys(["crashing", "hanging", "misnamed", "raising", "slow", "syntax"], ("0/2", "-")),
        **dict.fromkeys(["good", "weak"], ("2/2", "proved")),
        "greedy": ("2/2", "violated on 2"),
        "half": ("1/2", "violated on 1"),
    }
    assert outcome.exit_code == 1
    for said in ("it was at class/hanging/proj1.py:3", "(class/syntax/proj1.py:3)", "exit code 7", "called exit()"):
        assert said in outcome.stdout


@pytest.mark.slow
def test_a_check_that_ran_out_of_time_says_so_under_the_table(folder, cli):
    Path("h.py").write_text("import time\ndef h(state): return time.sleep(0.001) or 0")
    outcome = cli("check", "racetrack", "bend.json", "-H", "*.py:h", "--time-limit", "300ms")
    assert "Stopped by the time limit" in outcome.stdout


@pytest.mark.slow
def test_a_check_that_could_not_have_failed_is_no_pass(folder, cli):
    Path("hopeless.py").write_text("def h(state): return float('inf')")
    Path("silent.py").write_text("def h(state): pass")
    heuristics = ["-H", "hopeless.py:h", "-H", "silent.py:h"]
    outcome = cli("check", "racetrack", "bend.json", *heuristics, "--max-states", "300", "--table", "t.md")
    rows = [line.split(" | ")[2:7] for line in Path("t.md").read_text().splitlines()[2:]]
    assert rows == [["-", "no counterexample", "-", "-", "no counterexample"], ["-", "-", "-", "-", "violated"]]
    assert "No state was a goal" in outcome.stdout


def test_a_pattern_in_a_file_starts_from_its_folder(submissions):
    Path("[2026]").mkdir()
    Path("class").rename("[2026]/class")
    text = 'domain = "racetrack"\nproblems = "../bend.json"\nheuristics = "class/g*/proj1.py:h"\nmemory-limit = "1G"'
    Path("[2026]/e.toml").write_text(text)
    runs = read_experiment("[2026]/e.toml").runs()
    assert [(Path(run.configuration.heuristic).parent.name, run.settings["memory_limit"]) for run in runs] == [
        ("good", 1024),
        ("greedy", 1024),
    ]


def test_modules_of_one_name_never_mix(folder):
    for name in "ab":
        Path(name, "tools").mkdir(parents=True)
        Path(name, "main.py").write_text("def who():\n    import tools.late\n    return tools.late.who()")
        Path(name, "tools/late.py").write_text("def who():\n    from racetrack import NAME\n    return NAME")
        Path(name, "racetrack.py").write_text(f"NAME = {name!r}")
    Path("none.py").write_text("from racetrack import crash")
    first, second = (load_reference(f"{name}/main.py:who") for name in "ab")
    assert (first(), second(), first()) == ("a", "b", "a")
    assert load_reference("none.py:crash").__module__.startswith("plansearch.domains.racetrack")


def test_a_file_that_is_named_and_imported_runs_once(folder):
    for name in ("one", "two"):
        Path(f"{name}.py").write_text("class Tile: pass")
        Path(f"uses_{name}.py").write_text(f"from {name} import Tile")
    assert load_reference("one.py:Tile") is load_reference("uses_one.py:Tile")
    assert load_reference("uses_two.py:Tile") is load_reference("two.py:Tile")
