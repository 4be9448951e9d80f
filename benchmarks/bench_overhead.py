"""What `plansearch bench` adds to a run: 500 small runs, in one process and then each in its own.

Usage: python benchmarks/bench_overhead.py [TRACKS]
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from plansearch.bench import read_rows
from plansearch.runs.options import Options
from plansearch.solving import Problem, solve

HEURISTICS = ("edist", "esdist", "walldist", "nmoves", "blind")


def write_tracks(folder, count):
    """Empty rooms of different sizes."""
    for index in range(count):
        width, height = 6 + index % 10, 4 + index // 10
        corners = [[0, 0], [width, 0], [width, height], [0, height]]
        walls = list(zip(corners, [*corners[1:], corners[0]], strict=True))
        track = {"start": [1, 1], "finish": [[width - 1, 1], [width - 1, height - 1]], "walls": walls}
        (folder / f"room-{index}.json").write_text(json.dumps(track))


def in_one_process(folder):
    for track in folder.glob("*.json"):
        for heuristic in HEURISTICS:
            solve(Problem("racetrack", (str(track),)), Options(heuristic=heuristic))


def with_bench(folder):
    out = folder / "runs.jsonl"
    command = [sys.executable, "-m", "plansearch", "bench", "racetrack", folder, "--jobs=1", "--out", out]
    subprocess.run([*command, *(f"--heuristic={name}" for name in HEURISTICS)], check=True, capture_output=True)
    if not all(row.solved for row in read_rows(out)):
        sys.exit("a run found no plan")


def clocks():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return time.perf_counter(), sum(usage.ru_utime + usage.ru_stime for usage in usages)


def milliseconds_a_run(runs, function, *arguments):
    before = clocks()
    function(*arguments)
    return [1000 * (end - start) / runs for start, end in zip(before, clocks(), strict=True)]


def main(tracks):
    runs = tracks * len(HEURISTICS)
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_tracks(folder, tracks)
        in_one_process(folder)  # the imports are not part of a search
        bare = milliseconds_a_run(runs, in_one_process, folder)
        isolated = milliseconds_a_run(runs, with_bench, folder)
    print(f"| {runs} small runs, one at a time | wall ms a run | CPU ms a run |\n| --- | ---: | ---: |")
    overhead = [whole - part for whole, part in zip(isolated, bare, strict=True)]
    for label, (wall, cpu) in {"one process": bare, "`bench`, start to exit": isolated, "overhead": overhead}.items():
        print(f"| {label} | {wall:.1f} | {cpu:.1f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
