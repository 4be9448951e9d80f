import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
BEND = EXAMPLES / "tracks/bend.json"
COUNTER = """
import plansearch

class Counter:
    def __init__(self, target="3"): self.target = int(target)
    def initial_state(self): return 0
    def successors(self, n):
        print("chatter")
        yield "add", n + 1, 1
    def is_goal(self, n): return n == self.target

instance = Counter(2)
def make(): return Counter(4)
def guess(n): return 0
def broken(n): return 1 // (n - 2)
def not_a_number(n): return float("nan")
def deepest(node): return -node.g
"""


@pytest.fixture
def counter(tmp_path):
    (tmp_path / "counter.py").write_text(COUNTER, encoding="utf-8-sig", newline="\r\n")
    return tmp_path / "counter.py"


def test_the_json_of_a_solved_track(cli):
    outcome = cli("solve", "racetrack", BEND, "--json")
    result = outcome.json
    assert (outcome.exit_code, outcome.stderr) == (0, "")
    assert [result[key] for key in ("status", "cost", "optimal", "lower_bound")] == ["solved", 10, True, 10]
    assert (len(result["plan"]), len(result["path"]), result["path"][0]) == (10, 11, [4, 5])
    assert {"expanded", "generated", "reopened", "evaluated", "setup_seconds", "search_seconds"} < set(result["stats"])


@pytest.mark.parametrize(
    ("options", "code", "status"),
    [
        (["--max-expansions", 2], 12, "incomplete"),
        (["--memory-limit", 1], 22, "memory-limit"),
        (["--time-limit", 0], 23, "time-limit"),
    ],
)
def test_limits_have_their_exit_codes(cli, options, code, status):
    outcome = cli("solve", *options, "racetrack", BEND, "--json")
    assert (outcome.exit_code, outcome.json["status"], outcome.json["plan"]) == (code, status, None)


@pytest.mark.parametrize(
    ("name", "inputs", "cost"), [("Counter", [], 3), ("Counter", [7], 7), ("instance", [], 2), ("make", [], 4)]
)
def test_a_users_domain_in_each_form(cli, counter, name, inputs, cost):
    result = cli("solve", f"{counter}:{name}", *inputs, "--json").json
    assert (result["plan"], result["optimal"]) == (["add"] * cost, True)


def test_a_users_heuristic_and_strategy(cli, counter):
    assert "plansearch check" in cli("solve", f"{counter}:Counter", "-H", f"{counter}:guess").stdout
    assert cli("solve", f"{counter}:Counter", "-s", f"{counter}:deepest", "--json").json["strategy"] == "deepest"


def test_an_exception_shows_only_the_users_frames_and_the_state(cli, counter):
    outcome = cli("solve", f"{counter}:Counter", "-H", f"{counter}:broken")
    assert outcome.exit_code == 3
    assert [line.strip() for line in outcome.stderr.splitlines() if "File" in line] == [
        f'File "{counter}", line 15, in broken'
    ]
    assert outcome.stderr.endswith("raised in your heuristic, at the state 2\n")


@pytest.mark.parametrize("text", ["def broken(:", "import absent_module", "raise SystemExit(0)"])
def test_a_file_that_does_not_load_is_the_users_fault(cli, tmp_path, text):
    (tmp_path / "mine.py").write_text(text)
    outcome = cli("solve", tmp_path / "mine.py:broken")
    assert (outcome.exit_code, "mine.py" in outcome.stderr) == (3, True)


def test_bad_input_is_named_without_a_traceback(cli, counter):
    for words, message in [
        (["racetrak", BEND], "did you mean racetrack"),
        (["racetrack"], "takes TRACK"),
        (["racetrack", BEND, "-H", "waldist"], "did you mean walldist"),
        (["racetrack", BEND, "--draw", "a.gif"], ".png"),
        (["racetrack", BEND, "--plan-file", counter / "plan"], "cannot write"),
        (["racetrack", BEND, "--verbose", 9], "from 0 to 4"),
        ([counter], "say which name"),
        ([f"{counter}:Countr"], "did you mean Counter"),
        ([f"{counter}:Counter", "-H", f"{counter}:not_a_number"], "NaN"),
    ]:
        outcome = cli("solve", *words)
        assert (outcome.exit_code, "Traceback" in outcome.stderr) == (2, False), words
        assert message in outcome.stderr


def test_an_illegal_plan_is_never_printed(cli, monkeypatch):
    monkeypatch.setattr("plansearch.domains.racetrack.validator._meet", lambda move, wall: True)
    monkeypatch.setattr("plansearch.domains.racetrack.validator._near", lambda walls, points: walls)
    outcome = cli("solve", "racetrack", BEND)
    assert (outcome.exit_code, outcome.stdout) == (4, "")


def test_trace_level_4_waits_between_expansions(cli, counter):
    said = cli("solve", f"{counter}:Counter", "--verbose", 4, stdin="\n\n").stderr
    assert (said.count("press Enter"), said.count("frontier  ")) == (2, 2)


def test_every_form_of_plan_validates(cli, tmp_path):
    result = cli("solve", "racetrack", BEND, "--json", "--plan-file", tmp_path / "plan").json
    lines = (tmp_path / "plan").read_text()
    assert lines.endswith("; cost = 10 (unit cost)\n")
    forms = [json.dumps(result), json.dumps(result, indent=1), json.dumps(result["path"]), json.dumps(result["plan"])]
    for text in [*forms, lines.upper().replace("\n", "\r\n\r\n"), repr([tuple(point) for point in result["path"]])]:
        (tmp_path / "plan").write_text(text)
        assert cli("validate", "racetrack", BEND, "--plan", tmp_path / "plan").stdout == "Valid: cost 10.\n"


def test_a_tampered_path_does_not_validate(cli, tmp_path):
    result = cli("solve", "racetrack", BEND, "--json").json
    result["path"][3][0] += 1
    (tmp_path / "plan").write_text(json.dumps(result))
    assert cli("validate", "racetrack", BEND, "--plan", tmp_path / "plan").exit_code == 1


@pytest.mark.parametrize(
    ("text", "code", "said"), [("add\n" * 3, 0, "cost 3"), ("add\nsub", 1, "step 2"), ("", 1, "not a goal")]
)
def test_a_plan_for_a_users_domain(cli, counter, tmp_path, text, code, said):
    (tmp_path / "plan").write_text(text)
    outcome = cli("validate", f"{counter}:Counter", "--plan", tmp_path / "plan")
    assert (outcome.exit_code, said in outcome.stdout) == (code, True)


def test_list_shows_the_claims(cli):
    heuristics = cli("list", "--json").json["domains"]["racetrack"]["heuristics"]
    assert (heuristics["nmoves"]["admissible"], heuristics["walldist"]["safe"]) == (True, False)
    assert "not admissible" in cli("list").stdout


def test_the_version_says_whether_it_is_compiled(cli):
    assert cli("--version").stdout.endswith("(compiled)\n")


def test_the_case_of_a_domains_name_does_not_matter(cli):
    assert cli("solve", "Grid", EXAMPLES / "maps/cafe.txt", "--goal", "1,2", "--json").json["cost"] == 1


def test_a_plan_in_another_letter_case_is_told_why_it_fails(cli, counter, tmp_path):
    (tmp_path / "plan").write_text("add\nADD\nadd\n")
    outcome = cli("validate", f"{counter}:Counter", "--plan", tmp_path / "plan")
    assert outcome.exit_code == 1
    assert "letter case and spacing matter, and add applies" in outcome.stdout


def test_one_pddl_file_may_hold_the_domain_and_the_problem(cli, tmp_path):
    domain = "(define (domain d) (:predicates (lit)) (:action light :effect (lit)))"
    (tmp_path / "both.pddl").write_text(domain + "(define (problem p) (:domain d) (:init) (:goal (lit)))")
    (tmp_path / "half.pddl").write_text(domain)
    assert cli("solve", tmp_path / "both.pddl", "--json").json["plan"] == ["(light)"]
    assert cli("solve", tmp_path / "half.pddl").exit_code == 2


def test_a_bare_verbose_may_stand_anywhere(cli, counter):
    domain, problem = (EXAMPLES / f"pddl/blocks/{name}.pddl" for name in ("domain", "problem"))
    for words in ("-v", domain, problem), (domain, "--verbose", problem), ("-v", "racetrack", BEND):
        outcome = cli("solve", *words)
        assert outcome.exit_code == 0
        assert "generated" in outcome.stderr
    assert "generated" in cli("solve", "-v", f"{counter}:Counter").stderr
    assert "not a valid integer" in cli("solve", f"{counter}:Counter", "-v", "high").stderr
