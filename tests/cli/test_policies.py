"""The verbs on problems with uncertain actions."""

import shlex
from pathlib import Path

import pytest

from plansearch.bench import Report, read_rows

RIVER = """
from dataclasses import dataclass
from hypothesis import strategies as st

@dataclass
class River:
    '''A stone costs 1 a try and holds every other time, so the best value is 2 a stone. A jump may drown.'''
    width: int = 3
    def initial_state(self): return self.width
    def is_goal(self, n): return n == 0
    def actions(self, n): return ["step", "wade", "jump"] * (n > 0)
    def outcomes(self, n, action):
        print("noise")
        if action == "step": return [(0.5, n - 1, 1), (0.5, n, 1)]
        return [(1, n - 1, 4)] if action == "wade" else [(0.25, 0, 1), (0.75, -1, 1)]
    @classmethod
    def examples(cls): return st.builds(cls, st.integers(1, 9))

class Sealed(River):
    def is_goal(self, n): return False

class Harvest(River):
    maximize, discount = True, 0.5

river, sealed, harvest, wide = River(), Sealed(), Harvest(), River(1000)
def exact(n): return 2 * n if n >= 0 else float("inf")
def high(n): return exact(n) + (n >= 2)
def mean(n): return 4 * (n > 0)
def wade(n): return "wade"
def jump(n, river): return "jump"
def fly(n): return "fly"
def rest(n): return None
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("r.py").write_text(RIVER)


def test_a_policy_is_simulated_saved_and_evaluated(cli):
    found = cli("solve", "r.py:river", "--json", "--runs", 400, "--plan-file", "best").json
    assert (found["status"], found["success"], found["value"], found["optimal"]) == ("solved", 1, 6, True)
    assert found["runs"] == {"count": 400, "successes": 400, "mean": pytest.approx(6, abs=0.5), "cut_off": 0}
    assert cli("validate", "r.py:river", "--plan", "best").stdout.endswith("Valid: success 1, value 6.\n")
    verdict = cli("validate", "r.py:river", "--plan", "best", "--json").json
    assert (verdict["valid"], verdict["success"], verdict["value"]) == (True, 1, 6)
    assert cli("validate", "r.py:wide", "--plan", "best").exit_code == 1
    assert (cli("solve", "r.py:sealed", "--plan-file", "best").exit_code, Path("best").exists()) == (11, False)


def test_a_run_that_is_cut_off_does_not_pass_for_a_failure(cli, monkeypatch):
    monkeypatch.setattr("plansearch.cli.policies.MAX_STEPS", 5)
    assert "Cut off after 5 steps, before their end: 3." in cli("solve", "r.py:wide", "--runs", 3).stdout


def test_a_small_policy_is_printed(cli):
    assert "  in 3: step\n  in 2: step\n  in 1: step\nSolved" in cli("solve", "r.py:river").stdout


def test_a_policy_is_drawn_and_needs_no_uncertainty(cli):
    Path("floor.txt").write_text(">.G")
    assert "Solved: success 1, value 2, optimal." in cli("solve", "grid", "floor.txt", "-s", "VI").stdout
    assert (cli("solve", "r.py:river", "--draw", "river.svg").exit_code, Path("river.svg").exists()) == (0, True)


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("solve r.py:river --plans 2", "policy"),
        ("solve r.py:river -s gbf", "policy"),
        ("solve grid floor.txt --runs 5", "certain"),
        ("validate r.py:river --plan floor.txt", "policy"),
        ("validate grid floor.txt --slip 0.1 --plan floor.txt", "policy"),
        ("bench r.py:river --policy wade", "FILE.py:NAME"),
    ],
)
def test_what_does_not_fit_is_refused(cli, command, said):
    Path("floor.txt").write_text(">.G")
    outcome = cli(*command.split())
    assert (outcome.exit_code, said in outcome.stderr) == (2, True)


def test_the_true_expected_costs_are_admissible_and_consistent(cli):
    report = cli("check", "r.py:river", "-H", "r.py:exact", "--json").json
    assert ({each["verdict"] for each in report["properties"].values()}, report["mean_ratio"]) == ({"proved"}, 1)


def test_an_overestimate_is_shrunk_saved_and_drawn(cli):
    found = cli("check", "r.py:River", "-H", "r.py:high", "--save", "out", "--draw", "out.svg")
    assert "River(width=2)" in found.stdout
    assert "h = 5, but the true expected cost is 4, by a policy that begins with step." in found.stdout
    saved = shlex.split(found.stdout.partition("plansearch solve ")[2].splitlines()[0])
    properties = cli("check", *saved, "-H", "r.py:high", "--json").json["properties"]
    assert (properties["admissible"]["counterexample"]["true_cost"], properties["consistent"]["verdict"]) == (
        4,
        "violated",
    )


def test_part_of_a_model_proves_nothing_and_accuses_nobody_by_its_risky_policies(cli):
    report = cli("check", "r.py:wide", "-H", "r.py:exact", "--max-states", 20, "--json").json
    assert {each["verdict"] for each in report["properties"].values()} == {"no-counterexample"}


def test_a_bound_on_discounted_rewards_may_not_be_low(cli):
    assert "h = 4, but the true expected reward is 6" in cli("check", "r.py:harvest", "-H", "r.py:mean").stdout


def test_a_discounted_model_needs_no_goal(cli):
    Path("d.py").write_text(
        "from types import SimpleNamespace as Domain\n"
        "d = Domain(initial_state=int, is_goal=bool, actions=lambda s: 'a', discount=0.5, heuristic=lambda s: 1)\n"
        "d.outcomes = lambda s, a: [(1, 0, 1)]\n"
    )
    assert (
        "Simulated 3 runs, with a mean value of 2." in cli("solve", "d.py:d", "--runs", "3", "--plan-file", "p").stdout
    )
    assert cli("validate", "d.py:d", "--plan", "p").stdout == "Valid: value 2.\n"
    assert "No state was a goal" not in cli("check", "d.py:d").stdout


def test_bench_compares_strategies_and_grades_policies(cli):
    policies = [word for name in ("wade", "jump", "fly", "rest") for word in ("--policy", f"r.py:{name}")]
    outcome = cli("bench", "r.py:river", "-s", "vi", "-s", "lrtdp", *policies, "--each-run")
    assert (outcome.exit_code, "does not apply in the state 3" in outcome.stdout) == (0, True)
    graded = {each.configuration: (each.score, each.success) for each in Report.read("runs.jsonl").summaries()}
    assert graded == {
        **{"vi": (1, 1), "lrtdp": (1, 1), "r.py:wade": (0.5, 1), "r.py:jump": (0.25, 0.25)},
        **{"r.py:fly": (0, None), "r.py:rest": (0, 0)},
    }


def test_bench_needs_no_strategy_for_a_policy(cli):
    assert cli("bench", "r.py:river").exit_code == 0
    assert [(row.success, row.value) for row in read_rows("runs.jsonl")] == [(1, 6)]


def test_list_has_the_strategies_for_a_policy(cli):
    assert {"vi", "pi", "lao*", "lrtdp"} <= cli("list", "--json").json["policy_strategies"].keys()


def test_part_of_a_model_is_enough_to_refute(cli):
    track = Path(__file__).parents[2] / "examples/tracks/bend.json"
    outcome = cli("check", "racetrack", track, "--steering-error", 0.2, "-H", "edist", "--max-states", 5000)
    assert (outcome.exit_code, "the true expected cost is at most" in outcome.stdout) == (1, True)
