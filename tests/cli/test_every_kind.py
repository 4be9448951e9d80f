"""Every verb works on every kind of problem, or refuses it and says what does."""

from importlib.util import find_spec
from pathlib import Path

import pytest

from plansearch.bench import read_rows

FILES = {
    "mine.py": """
class Stairs:
    def initial_state(self): return 0, 0
    def is_goal(self, state): return state[0] == 3
    def successors(self, state):
        step, load = state
        if load < 2: yield "carry", (step + 1, load + 1), 3
        yield "climb", (step + 1, load), 2
class Rewarding(Stairs):
    maximize = True
class Dominating(Stairs):
    def dominance(self, state): return state[0], (state[1],)
class River:
    def initial_state(self): return 2
    def is_goal(self, n): return n == 0
    def actions(self, n): return ["step", "wade"]
    def outcomes(self, n, action): return [(0.5, n - 1, 1), (0.5, n, 1)] if action == "step" else [(1.0, n - 1, 4)]
class Letters:
    def initial_state(self): return "", frozenset("ab")
    def is_goal(self, state): return not state[1]
    def successors(self, state):
        for letter in "ab":
            if letter in state[1]: yield letter, (state[0] + letter, state[1] - {letter}), 1
""",
    "track.json": """{"start": [1, 1], "finish": [[4, 1], [4, 2]],
        "walls": [[[0, 0], [6, 0]], [[6, 0], [6, 3]], [[6, 3], [0, 3]], [[0, 3], [0, 0]]]}""",
    "floor.txt": ">..\n..G\n",
    "ros.pgm": "P2\n3 2\n255\n254 254 254\n254 0 254\n",
    "ros.yaml": "image: ros.pgm\nresolution: 1\norigin: [0,0,0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n",
    "dice.pddl": """(define (domain d) (:predicates (won)) (:action roll :effect (probabilistic 0.25 (won))))
        (define (problem p) (:domain d) (:init) (:goal (won)))""",
    "coin.pddl": """(define (domain d) (:predicates (won)) (:action toss :effect (oneof (won) (and))))
        (define (problem p) (:domain d) (:init) (:goal (won)))""",
    "van.pddl": """(define (domain d) (:predicates (gone) (baked))
        (:durative-action bake :duration (= ?duration 25) :condition (at end (not (gone))) :effect (at end (baked))))
        (define (problem p) (:domain d) (:init (at 30 (gone))) (:goal (baked)))""",
    "drone.pddl": """(define (domain d) (:predicates (there)) (:functions (cell))
        (:durative-action fly :duration (= ?duration 4) :condition (over all (>= (cell) 0))
            :effect (and (at end (there)) (decrease (cell) (* #t 2)))))
        (define (problem p) (:domain d) (:init (= (cell) 15)) (:goal (there)))""",
}
KINDS = {
    "rewards": "mine.py:Rewarding",
    "dominance": "mine.py:Dominating",
    "outcomes": "mine.py:River",
    "rich states": "mine.py:Letters",
    "steering": "racetrack track.json --steering-error 0.2",
    "slip": "grid floor.txt --slip 0.2",
    "ROS": "grid ros.yaml --start 0.5,0.5 --goal 2.5,0.5",
    "probabilistic": "strips dice.pddl",
    "oneof": "strips coin.pddl",
    "timed literals": "strips van.pddl",
    "flows": "strips drone.pddl",
}

UNCERTAIN = {"outcomes", "steering", "slip", "probabilistic", "oneof"}
TIMED = {"timed literals", "flows"}
PDDL = {"probabilistic", "oneof", *TIMED}
BUILT_IN = {"steering", "slip", "ROS", *PDDL}
# For each command, the kinds that it refuses, by the words of the refusal.
REFUSALS = {
    "solve --fast --json": {},
    "solve -s anytime": {"choose from vi": UNCERTAIN},
    "solve -s vi": {"cheapest path": TIMED},
    "solve --plans 2": {"--plan-file saves": UNCERTAIN, "cannot handle": {"rewards", *TIMED}},
    "solve --runs 2": {"is for a policy": KINDS.keys() - UNCERTAIN},
    "solve --format popf": {"--plan-file saves": PDDL - TIMED, "for PDDL tasks": KINDS.keys() - PDDL},
    "solve --draw out.html": {},
    "solve --draw out.svg": {},
    "check --json": {},
    "lint": {"plansearch check": KINDS.keys() - PDDL},
    **({"solve --jit": {"compiled already": BUILT_IN}} if find_spec("llvmlite") else {}),
}
pytestmark = pytest.mark.slow


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    return lambda command, kind: cli(command.split()[0], *KINDS[kind].split(), *command.split()[1:])


@pytest.mark.parametrize("command", REFUSALS)
def test_a_command_works_or_says_what_does(run, command):
    for kind in KINDS:
        outcome = run(command, kind)
        refusal = next((words for words, kinds in REFUSALS[command].items() if kind in kinds), "")
        assert (kind, outcome.exit_code, refusal in outcome.stderr) == (kind, 2 if refusal else 0, True)


@pytest.mark.parametrize("kind", KINDS)
def test_solve_validate_and_bench_agree(run, kind):
    value = run("solve --json --plan-file answer", kind).json["value"]
    verdict = run("validate --json --plan answer", kind).json
    assert run("bench --jobs 1", kind).exit_code == 0
    assert [verdict.get("value", verdict["cost"]), read_rows("runs.jsonl")[0].value] == [value, value]


def test_a_refusal_comes_before_the_search(run, monkeypatch):
    monkeypatch.delattr("plansearch.policies.solving.find_policy")
    assert run("solve --format popf", "oneof").exit_code == 2


def test_bench_knows_the_image_of_a_ros_map(run):
    assert run("bench", "ROS").exit_code == 0
    Path("ros.pgm").write_text(FILES["ros.pgm"].replace(" 0 ", " 254 "))
    assert run("bench", "ROS").exit_code == 0
    assert [row.cost for row in read_rows("runs.jsonl")] == [6, 3]
    Path("link.png").symlink_to("ros.pgm")
    assert "is an input" in run("bench --plot link.png", "ROS").stderr
