"""No output replaces an input or another output, and no old one passes for this run's."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from plansearch.files import write_text, writing
from tests.bench.programs import EXAMPLES, program, wait_for

MINE = """
from plansearch import FunctionDomain
from plansearch.files import read_text
def h(state): return 0
def order(node): return node.g
def from_data(): return FunctionDomain(int(open("data.txt").read()), lambda n: [n - 1], lambda n: n == 0)
def from_plan(): return FunctionDomain(len(read_text("last.plan")), lambda n: [n - 1], lambda n: n == 0)
class Wide:
    def initial_state(self): return 1
    def successors(self, n): return [("jump", 0, 1000), ("left", 2 * n, 1), ("right", 2 * n + 1, 1)]
    def is_goal(self, n): return n == 0
    def heuristic(self, n): return n
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLES / "pddl/blocks", tmp_path, dirs_exist_ok=True)
    for name, text in {"mine.py": MINE, "near.py": "", "floor.txt": ">.G", "data.txt": "3"}.items():
        Path(name).write_text(text)
    Path("last.plan").write_text("walk\n; cost = 1 (unit cost)\n")
    Path("soft.svg").symlink_to("mine.py")
    Path("dangling.svg").symlink_to("plan.2")
    Path("hard.png").hardlink_to("floor.txt")


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve grid floor.txt -H mine.py:h --plan-file mine.py", "an input"),
        ("solve grid floor.txt -s mine.py:order --draw soft.svg", "an input"),
        ("solve grid floor.txt -H mine.py:h --plan-file near.py", "an input"),
        ("solve grid floor.txt --draw hard.png", "an input"),
        ("solve mine.py:from_data --plan-file data.txt", "an input"),
        ("solve mine.py:from_plan --plan-file ./last.plan", "an input"),
        ("solve grid floor.txt --plan-file x.html --draw ./x.html", "two outputs"),
        ("solve grid floor.txt --plans 2 --plan-file plan --draw dangling.svg", "two outputs"),
        ("solve strips domain.pddl --plan-file problem.pddl out.plan", "out.plan"),
        ("check grid floor.txt --plot hard.png", "an input"),
        ("check grid -H mine.py:h --draw soft.svg", "an input"),
        ("check grid floor.txt --draw x.png --plot x.png", "two outputs"),
        ("generate grid -o mine.py", "an input"),
    ],
)
def test_a_clash_is_refused_and_changes_nothing(cli, command, cause):
    before, outcome = contents(), cli(*command.split())
    assert (outcome.exit_code, cause in outcome.stderr, contents()) == (2, True, before)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("solve grid floor.txt --max-expansions 0 --plan-file old.txt", 12),
        ("solve grid missing.txt --plan-file old.plan", 2),
        ("solve strips domain.pddl problem.pddl --time-limit 0 --plan-file old.plan", 23),
        ("solve grid missing.txt --draw old.html", 2),
        ("check grid floor.txt --draw old.png", 0),
    ],
)
def test_an_old_output_does_not_pass_for_this_runs(cli, command, code):
    old = Path(command.split()[-1])
    old.write_text("walk")
    assert (cli(*command.split()).exit_code, old.exists()) == (code, False)


def test_a_failed_write_leaves_the_old_file_and_no_other():
    def write_half():
        with writing("data.txt") as stream:
            stream.write(b"4")
            raise KeyboardInterrupt

    before = contents()
    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert contents() == before


def test_a_write_keeps_links_permissions_and_devices(cli):
    Path("mine.py").chmod(0o600)
    write_text("soft.svg", "new")
    assert (Path("mine.py").read_text(), Path("mine.py").stat().st_mode & 0o777) == ("new", 0o600)
    assert cli("solve", "grid", "floor.txt", "--plan-file", os.devnull).exit_code == 0
    assert Path(os.devnull).is_char_device()


@pytest.mark.slow
def test_an_output_does_not_replace_what_is_printed():
    with Path("printed").open("w") as printed:
        command = [sys.executable, "-m", "plansearch", "solve", "grid", "floor.txt", "--plan-file", "printed"]
        run = subprocess.run(command, stdout=printed, stderr=subprocess.PIPE)
    assert (run.returncode, b"two outputs" in run.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("words", [["--out", "floor.txt"], []])
def test_a_full_disk_is_bad_input(words):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    with Path("printed").open("w") as printed:
        command = [sys.executable, "-B", "-m", "plansearch", "generate", "grid", *words]
        run = subprocess.run(command, stdout=printed, stderr=subprocess.PIPE, preexec_fn=small_disk)
    assert (run.returncode, b"too large" in run.stderr, Path("floor.txt").read_text()) == (2, True, ">.G")


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "code"), [(signal.SIGTERM, 130), (signal.SIGXCPU, 130), (signal.SIGKILL, -9)])
def test_anytime_leaves_its_best_plan_however_it_ends(ending, code):
    words = ["solve", "mine.py:Wide", "-s", "anytime", "--plan-file", "best.plan", "--time-limit", "1m"]
    with program("plansearch", *words, stdout=subprocess.PIPE) as process:
        wait_for(Path("best.plan").exists)
        process.send_signal(ending)
        printed = process.communicate()[0]
    assert (process.returncode, "jump" in printed) == (code, code == 130)
    assert Path("best.plan").read_text().startswith("jump")
