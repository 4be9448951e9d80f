"""Numeric planning against ENHSP: whole processes, task by task in turn, limited and measured by CPU time.

    python benchmarks/numeric.py optimal --jar .../enhsp.jar TASKS...   the default against -planner opt-hrmax
    python benchmarks/numeric.py fast    --jar .../enhsp.jar TASKS...   --fast against -planner sat-hmrph

TASKS are problem files, each with a domain.pddl beside it or one folder up, or a JSON file whose "cases" have such
paths as their "args". The jar comes with the package up-enhsp. Without it, only plansearch runs.
With `--seconds 2`, twenty tasks take about a minute.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from measuring import print_table

MEGABYTES = 3000
RACES = {"optimal": ([], "opt-hrmax"), "fast": (["--fast"], "sat-hmrph")}


class Run(NamedTuple):
    solved: bool
    seconds: float


def tasks_of(path):
    if path.suffix != ".json":
        beside = path.with_name("domain.pddl")
        return [(beside if beside.exists() else path.parent.with_name("domain.pddl"), path)]
    suite = json.loads(path.read_text())
    files = ([word for word in case["args"] if word.endswith(".pddl")] for case in suite["cases"])
    return [[path.parent / suite["root"] / file for file in pair] for pair in files]


def run(command, success, seconds, output):
    """The CPU time of all threads counts."""

    def confine():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    with output.open("w+") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, preexec_fn=confine)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        log.seek(0)
        return Run(success in log.read(), usage.ru_utime + usage.ru_stime)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("race", choices=RACES)
    parser.add_argument("tasks", nargs="+", type=Path)
    parser.add_argument("--jar", type=Path)
    parser.add_argument("--seconds", type=int, default=20, help="of CPU, for each planner and task")
    parser.add_argument("--keep", type=Path, help="a folder for what the planners print, so that plans can be checked")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        race(options, folder)


def race(options, folder):
    words, planner = RACES[options.race]
    success = '"status": "solved"' if words else '"optimal": true'
    rows, ratios, solved = [], [], [0, 0]
    for domain, problem in [task for path in options.tasks for task in tasks_of(path)]:
        name = f"{domain.parent.name}-{problem.stem}"
        ours = [sys.executable, "-P", "-m", "plansearch", "solve", "strips", domain, problem, "--json", *words]
        runs = [run([*ours, "--memory-limit", MEGABYTES], success, options.seconds, folder / f"{name}.json")]
        if options.jar:
            peer = ["java", f"-Xmx{MEGABYTES}m", "-jar", options.jar, "-o", domain, "-f", problem, "-planner", planner]
            runs.append(run(peer, "Problem Solved", options.seconds, folder / f"{name}.enhsp"))
            if runs[1].solved and runs[1].seconds >= 1:
                ratios.append(runs[1].seconds / (runs[0].seconds if runs[0].solved else options.seconds))
        for place, each in enumerate(runs):
            solved[place] += each.solved
        rows.append([name, *[f"{one.seconds:.2f}" if one.solved else "-" for one in runs]])
        print(*rows[-1], sep="\t", file=sys.stderr, flush=True)
    header = ["Task", "plansearch", *[f"ENHSP {planner}"] * bool(options.jar)]
    print_table(f"Seconds of CPU, of {options.seconds}", header, [*rows, ["solved", *solved[: len(header) - 1]]])
    if ratios:
        print(f"\nOn the {len(ratios)} tasks on which ENHSP needs a second or more, plansearch is")
        print(f"{geometric_mean(ratios):.1f} times faster by the geometric mean, and at least {min(ratios):.1f} times.")


if __name__ == "__main__":
    main()
