"""Classical planning against other planners: whole processes, task by task in turn.

    python benchmarks/peers.py optimal   --peer .../fast-downward.py TASKS...   against astar(lmcut())
    python benchmarks/peers.py scorpion  --peer .../fast-downward.py TASKS...   against Scorpion's recommended search
    python benchmarks/peers.py symk      --peer .../fast-downward.py TASKS...   against SymK's sym_bd()
    python benchmarks/peers.py fast      --peer .../fast-downward.py TASKS...   against --alias lama-first
    python benchmarks/peers.py memory    --peer .../fast-downward.py TASKS...   bytes a state with blind A*
    python benchmarks/peers.py pyperplan --peer .../pyperplan TASKS...          against its A* with LM-cut

TASKS are folders of competition tasks, or problem files in such folders. `--peer` may carry arguments of its
own, such as "fast-downward.py --build release_no_lp". `--seconds` sets the time limit of a task.

Scorpion is github.com/jendrikseipp/scorpion, built by `./build.py release_no_lp`. SymK is github.com/speckdavid/symk,
built by `./build.py`; it needs autoconf, and on Arm `-m64` must be taken out of its CMake files.
"""

import argparse
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from measuring import print_table

from plansearch.bench import Configuration, Experiment, run
from plansearch.plugins import load_plugin

MEGABYTES = 4096
FILES = ["domain.pddl", "problem.pddl"]
BLIND_SECONDS = 6


class Race(NamedTuple):
    """A comparison of times. Ratios are taken over the tasks on which the peer needs `least_seconds` or more."""

    peer_name: str
    peer_words: list[str]
    ours: Configuration
    seconds: float
    least_seconds: float
    optimal: bool = True


def scorpion(seconds):
    """The search that its README recommends, with the times for patterns and orders cut to fit the limit."""
    patterns, restart, orders = min(seconds / 10, 100), min(seconds / 40, 10), min(seconds / 2, 1000)
    search = (
        f"astar(scp_online([projections(sys_scp(max_time={patterns:g}, max_time_per_restart={restart:g})),"
        f" cartesian()], saturator=perimstar, max_time={orders:g}, interval=10K, orders=greedy_orders()),"
        " pruning=limited_pruning(pruning=atom_centric_stubborn_sets(), min_required_pruning_ratio=0.2))"
    )
    return Race("Scorpion", ["--preprocess", *FILES, "--search", search], Configuration(), seconds, 1)


RACES = {
    "scorpion": scorpion(20),
    "symk": Race("SymK", [*FILES, "--search", "sym_bd()"], Configuration(), 20, 1),
    "optimal": Race("Fast Downward", [*FILES, "--search", "astar(lmcut())"], Configuration(), 30, 1),
    "fast": Race("Fast Downward", ["--alias", "lama-first", *FILES], Configuration(fast=True), 30, 1, optimal=False),
    "pyperplan": Race("pyperplan", ["-s", "astar", "-H", "lmcut", *FILES], Configuration("a*", "lmcut"), 60, 5),
}


class Heat(NamedTuple):
    """One task. A cost is None where there is no plan."""

    task: str
    cost: float | None
    seconds: float
    peer_cost: float | None
    peer_seconds: float


def run_peer(command, task, seconds):
    """The peer's output, wall time and peak memory in bytes. It works on copies, since it writes beside them."""

    def confine():
        os.setsid()
        resource.setrlimit(resource.RLIMIT_AS, (MEGABYTES << 20,) * 2)

    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        for source, name in zip(task.inputs, FILES, strict=True):
            shutil.copy(source, Path(folder, name))
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, preexec_fn=confine)
        timer = threading.Timer(seconds, os.killpg, (process.pid, signal.SIGKILL))
        timer.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - began
        timer.cancel()
        log.seek(0)
        return log.read(), elapsed, usage.ru_maxrss * 1024


def run_ours(task, configuration, **limits):
    experiment = Experiment("strips", [task], [configuration], memory_limit=MEGABYTES, cold_start=True, **limits)
    return run(experiment, out=None, jobs=1).rows[0]


def last_number(pattern, output):
    found = re.findall(pattern, output)
    return int(found[-1]) if found else None


def run_heat(race, peer, task):
    row = run_ours(task, race.ours, time_limit=race.seconds)
    output, seconds, _ = run_peer([*peer, *race.peer_words], task, race.seconds)
    cost = row.cost if row.wall_seconds <= race.seconds else None
    heat = Heat(task.name, cost, row.wall_seconds, last_number(r"Plan (?:cost|length): (\d+)", output), seconds)
    print(*heat, sep="\t", file=sys.stderr, flush=True)
    if race.optimal and None not in (heat.cost, heat.peer_cost) and heat.cost != heat.peer_cost:
        print(f"THE OPTIMAL COSTS DIFFER on {task.name}", flush=True)
    return heat


def summarise(name, heats, race):
    """A task that only the peer solves counts with our time limit; one that only we solve is left out."""
    timed = [heat for heat in heats if heat.peer_cost is not None and heat.peer_seconds >= race.least_seconds]
    solved = [
        sum(cost is not None for cost in costs) for costs in zip(*((h.cost, h.peer_cost) for h in heats), strict=True)
    ]
    speed = f"{geometric_mean(heat.peer_seconds / heat.seconds for heat in timed):.1f}" if timed else ""
    prices = [heat.cost / heat.peer_cost for heat in heats if heat.cost and heat.peer_cost]
    price = [] if race.optimal else [f"{geometric_mean(prices):.2f}" if prices else ""]
    return [name, len(heats), *solved, len(timed), speed, *price]


def compare_times(race, peer, tasks):
    heats = [run_heat(race, peer, task) for task in tasks]
    domains = groupby(sorted(heats, key=lambda heat: heat.task), lambda heat: heat.task.partition("/")[0])
    rows = [summarise(domain, list(group), race) for domain, group in domains] + [summarise("**all**", heats, race)]
    header = ["Domain", "Tasks", "We solve", "It solves", "Timed", "Times faster"]
    print_table(race.peer_name, header + ([] if race.optimal else ["Cost ratio"]), rows)


def compare_memory(peer, tasks):
    """The peer searches for some seconds, and we make as many expansions. Each peak is of the whole process."""
    rows = []
    for task in tasks:
        search = f"astar(blind(), max_time={BLIND_SECONDS})"
        output, _, peak = run_peer([*peer, *FILES, "--search", search], task, 10 * BLIND_SECONDS)
        expanded, states = (
            last_number(pattern, output) for pattern in (r"Expanded (\d+)", r"registered states: (\d+)")
        )
        row = run_ours(task, Configuration("a*", "blind"), max_expansions=expanded)
        ours, theirs = row.peak_memory_mb * 2**20 / row.stored, peak / states
        rows.append(
            [task.name, f"{row.stored:,}", f"{ours:.0f}", f"{states:,}", f"{theirs:.0f}", f"{ours / theirs:.2f}"]
        )
    print_table("Blind A*", ["Task", "Our states", "Bytes each", "Its states", "Bytes each", "Ratio"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("comparison", choices=[*RACES, "memory"])
    parser.add_argument("tasks", nargs="+")
    parser.add_argument("--peer", required=True, type=shlex.split)
    parser.add_argument("--seconds", type=float)
    arguments = parser.parse_args()
    program, *words = arguments.peer
    peer = [str(Path(shutil.which(program) or program).absolute()), *words]
    tasks = [task for word in arguments.tasks for task in load_plugin("strips").find(word)]
    if arguments.comparison == "memory":
        compare_memory(peer, tasks)
    else:
        race = RACES[arguments.comparison]
        seconds = arguments.seconds or race.seconds
        race = scorpion(seconds) if arguments.comparison == "scorpion" else race._replace(seconds=seconds)
        compare_times(race, peer, tasks)


if __name__ == "__main__":
    main()
