import pytest

DOMAINS = """
import sys

class Counter:
    def initial_state(self): return 0
    def successors(self, n):
        print("chatter")
        yield "add", n + 1, 1
    def is_goal(self, n): return n == 2
    def validate(self, state): return True

class Pairs(Counter):
    def successors(self, n): yield "add", n + 1

class Negative(Counter):
    def successors(self, n): yield "add", n + 1, -1

class Unhashable(Counter):
    def initial_state(self): return [0]

class Quits(Counter):
    def is_goal(self, n): sys.exit()

three = 3
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(DOMAINS)
    (tmp_path / "short.plan").write_text("add\n")
    (tmp_path / "whole.json").write_text('{ "plan": ["add", "add"] }')


def test_a_method_called_validate_is_not_taken_for_a_referee(cli):
    outcome = cli("validate", "mine.py:Counter", "--plan", "short.plan", "--json")
    assert (outcome.exit_code, outcome.json["reason"]) == (1, "the plan ends in 1, which is not a goal")


def test_a_json_plan_may_be_spaced_in_any_way(cli):
    assert cli("validate", "mine.py:Counter", "--plan", "whole.json", "--json").json["cost"] == 2


@pytest.mark.parametrize(
    ("name", "cause"),
    [("Pairs", "must yield"), ("Negative", "negative cost"), ("Unhashable", "unhashable"), ("three", "not a domain")],
)
def test_validate_names_a_broken_protocol_as_solve_does(cli, name, cause):
    outcome = cli("validate", f"mine.py:{name}", "--plan", "short.plan")
    assert (outcome.exit_code, outcome.stderr) == (2, cli("solve", f"mine.py:{name}").stderr)
    assert cause in outcome.stderr


def test_an_exit_in_a_users_code_does_not_pass_for_solved(cli):
    outcome = cli("solve", "mine.py:Quits")
    assert outcome.exit_code == 3
    assert "sys.exit()" in outcome.stderr


def test_a_plan_file_does_not_replace_an_input(cli, tmp_path):
    outcome = cli("solve", "mine.py:Counter", "--plan-file", "./mine.py")
    assert (outcome.exit_code, (tmp_path / "mine.py").read_text()) == (2, DOMAINS)


def test_a_string_taken_for_a_number_is_explained(cli, tmp_path):
    (tmp_path / "sized.py").write_text("def make(size=3): return size - 1")
    assert "as strings" in cli("solve", f"{tmp_path}/sized.py:make", 5, "-v", "--json").stderr
