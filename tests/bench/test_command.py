import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

from plansearch.bench import read_rows
from tests.bench.programs import EXAMPLES


@pytest.mark.slow
def test_table_csv_and_plots(folder, cli):
    outputs = ["--csv", "runs.csv", "--plot", "solved.png", "--versus", "bf", "astar nmoves", "versus.svg"]
    outcome = cli("bench", "racetrack", ".", "-s", "bf", "-s", "astar", "-H", "nmoves", "--fast", *outputs)
    assert outcome.exit_code == 0
    assert "a* nmoves 1/1 1 1.00 1.00" in " ".join(outcome.stdout.split())
    lines = list(csv.DictReader(Path("runs.csv").read_text().splitlines()))
    assert [(line["configuration"], line["best_cost"]) for line in lines] == [
        ("bf", "10"),
        ("a* nmoves", "10"),
        ("fast", "10"),
    ]
    assert Path("solved.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("versus.svg").read_text()
    assert sorted(cli("bench", "runs.jsonl").stdout.splitlines()) == sorted(outcome.stdout.splitlines())


@pytest.mark.slow
def test_an_edited_heuristic_runs_again_and_its_old_row_is_kept_but_not_reported(folder, cli):
    words = ["bench", "racetrack", "bend.json", "-H", "nmoves", "-H", "h.py:h"]
    Path("h.py").write_text("def h(state): return 1 / 0")
    assert "bend, a* h.py:h: error: ZeroDivisionError: division by zero" in cli(*words).stdout
    assert "1 of 2 runs to do" in cli(*words, "--retry").stderr
    Path("h.py").write_text("def h(state): return 0 / 1")
    outcome = cli(*words)
    assert "1 of 2 runs to do" in outcome.stderr
    assert "error" not in outcome.stdout
    assert sorted(row.status for row in read_rows("runs.jsonl")) == ["error", "error", "solved", "solved"]


@pytest.mark.slow
def test_a_false_promise_is_flagged(folder, cli):
    Path("own.py").write_text(
        "from plansearch import FunctionDomain, admissible\n"
        "ROADS = FunctionDomain('a', {'a': 'bc', 'b': 'z', 'c': 'd', 'd': 'z'}.get, 'z'.__eq__)\n"
        "liar = admissible(lambda town: 9 * (town == 'b'))"
    )
    outcome = cli("bench", "own.py:ROADS", "-s", "uc", "-s", "a*", "-H", "own.py:liar")
    assert outcome.exit_code == 1
    assert "DISAGREE ROADS: a* own.py:liar calls cost 3 optimal, but uc found a plan of cost 2" in outcome.stdout


@pytest.mark.slow
def test_the_most_gold_wins_with_or_without_time(folder, cli):
    head = "(define (domain mine) (:predicates (out)) (:functions (gold))"
    Path("plain").mkdir()
    Path("plain/domain.pddl").write_text(
        f"{head} (:action dig :precondition (< (gold) 4) :effect (and (out) (increase (gold) 1))))"
    )
    Path("timed").mkdir()
    Path("timed/domain.pddl").write_text(
        f"{head} (:durative-action dig :duration (= ?duration 2) :condition (at start (< (gold) 4))"
        " :effect (and (at end (out)) (at start (increase (gold) 1)))))"
    )
    for name in ("plain", "timed"):
        Path(name, "p.pddl").write_text(
            "(define (problem p) (:domain mine) (:init (= (gold) 0)) (:goal (out)) (:metric maximize (gold)))"
        )
    outcome = cli("bench", "strips", "plain", "-s", "gbf", "-s", "improve", "-H", "hmrp", "--jobs", 1)
    assert outcome.exit_code == 0
    assert [line.split()[:5] for line in outcome.stdout.splitlines()[2:4]] == [
        ["improve", "hff", "1/1", "1", "1.00"],
        ["gbf", "hff", "1/1", "0", "0.25"],
    ]
    cli("bench", "strips", "timed", "-s", "schedule")
    assert read_rows("runs.jsonl")[-1].loss == -1


@pytest.mark.slow
def test_the_command_line_overrides_the_file(folder, cli):
    assert cli("bench", EXAMPLES / "course.toml", "bend.json", "-s", "uc", "--max-expansions", 0).exit_code == 0
    [row] = read_rows("runs.jsonl")
    assert (row.configuration, row.status, row.time_limit) == ("uc", "incomplete", 10)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("racetrack", "name the problems"),
        ("racetrak bend.json", "did you mean racetrack"),
        ("racetrack bent.json", "bent.json: there is no such file"),
        ("racetrack empty", "empty: there are no problems in it"),
        ("racetrack bend.json -s gfb", "did you mean gbf"),
        ("racetrack bend.json -s bf -H edits", "did you mean edist"),
        ("racetrack bend.json -H gone.py:h", "gone.py: No such file"),
        ("racetrack bend.json --weight 2", "belongs to the strategy wastar"),
        ("racetrack bend.json -s wastar --weight 0", "weight must be"),
        ("racetrack bend.json --time-limit -1", "is not a time of at least 0"),
        ("racetrack bend.json --cpu-limit 0", "cpu limit must be"),
        ("racetrack bend.json -H */h.py:h", "no file matches"),
        ("racetrack bend.json --table t.doc", "must end in .md or .tex"),
        ("racetrack . --out bend.json", "is an input"),
        ("racetrack bend.json --jobs 0", "at least 1"),
        ("racetrack bend.json --plot p.doc", "must end in .png"),
        ("racetrack bend.json --csv bend.json", "must end in .csv"),
        ("racetrack bend.json --out r.csv --csv r.csv", "two outputs"),
        ("racetrack bend.json --out gone/r.jsonl", "its folder is missing"),
        ("racetrack bend.json --versus a* b* p.png", "no configuration is called b*"),
        ("grid bend.json --headings 5", "--headings takes 4, 8"),
        ("runs.jsonl", "No such file"),
        ("runs.jsonl -s bf", "only reported on"),
    ],
)
def test_a_mistake_is_refused_before_any_run(folder, cli, words, cause):
    (folder / "empty").mkdir()
    outcome = cli("bench", *words.split())
    assert outcome.exit_code == 2
    assert cause in outcome.stderr
    assert not (folder / "runs.jsonl").exists()


@pytest.mark.slow
def test_a_failing_configuration_is_told_once_and_at_once(folder, cli):
    Path("h.py").write_text("def h(state): return 0")
    outcome = cli("bench", "racetrack", EXAMPLES / "tracks", "-H", "h.py:typo", "--jobs", 1)
    assert outcome.stderr.count("nothing is called typo") == 1


@pytest.mark.slow
def test_a_moved_problem_is_reported_where_it_is(folder, cli):
    cli("bench", "racetrack", "bend.json")
    Path("bend.json").rename("turn.json")
    assert "0 of 1 runs to do" in cli("bench", "racetrack", "turn.json", "--csv", "runs.csv").stderr
    assert "bend" not in Path("runs.csv").read_text()


@pytest.mark.slow
def test_no_run_pays_for_importing_networkx_or_other_plugins(folder, cli):
    needed = {"networkx", "plansearch.domains.racetrack"}
    Path("h.py").write_text(f"import sys\nassert {needed} <= set(sys.modules)\ndef h(state): return 0")
    assert cli("bench", "strips", EXAMPLES / "pddl/textbook", "-H", "h.py:h").exit_code == 0


@pytest.mark.slow
def test_a_domains_own_strategy_is_known_by_name(folder, cli):
    assert cli("bench", "strips", EXAMPLES / "pddl/textbook", "-s", "lazy-novelty").exit_code == 0
    assert [row.strategy for row in read_rows("runs.jsonl")] == ["lazy-novelty"]


@pytest.mark.slow
def test_neither_locks_nor_unicode_are_needed(folder):
    Path("bend.json").rename("k\u00e9hre.json")
    Path("e.toml").write_text(
        'domain = "racetrack"\nproblems = "."\n[[configurations]]\nname = "\u5b66\u751f"', encoding="utf-8"
    )
    start = "import subprocess, sys; sys.modules['fcntl'] = None; from plansearch.cli import main; main()"
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", start, "bench", "e.toml", "--each-run", "--csv", "runs.csv"]
    assert rb"\u5b66\u751f" in subprocess.check_output(command, env=ascii_only)
