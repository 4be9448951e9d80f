"""Plan with durative actions, and compare each makespan with the summed durations of its steps.

    python benchmarks/schedules.py [--default] [--time-limit SECONDS] FOLDER...

Each folder holds the files of one domain, or folders that do. Times are CPU seconds, with reading and grounding.
"""

import argparse
import time
from statistics import mean

from measuring import print_table

from plansearch import search
from plansearch.domains.strips import Progression, load
from plansearch.domains.strips.pddl.finding import find


def measure(found, fast, time_limit):
    """A row of the table, and the makespan's share of the summed durations if there is a plan."""
    began = time.process_time()
    domain = Progression(load(*found.inputs))
    result = search(domain, fast=fast, time_limit=time_limit, explain=False)
    seconds = f"{time.process_time() - began:.2f}"
    bars = domain.timeline(result.actions or [])
    if not (total := sum(bar.duration for bar in bars)):
        return [found.name, seconds, result.status, "", ""], None
    makespan = max(bar.start + bar.duration for bar in bars)
    return [found.name, seconds, len(bars), f"{makespan:.3f}", f"{makespan / total:.0%}"], makespan / total


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", metavar="FOLDER")
    parser.add_argument("--default", action="store_true", help="use the default strategy, and not that of --fast")
    parser.add_argument("--time-limit", type=float, default=20, metavar="SECONDS", help="for each search")
    options = parser.parse_args()
    tasks = [found for folder in options.folders for found in find(folder)]
    measured = [measure(found, not options.default, options.time_limit) for found in tasks]
    header = ["task", "seconds", "steps", "makespan", "of the summed durations"]
    print_table("Schedules", header, [row for row, _ in measured])
    shares = [share for _, share in measured if share is not None]
    print(f"\nSolved {len(shares)} of {len(tasks)}." + (f" The mean share is {mean(shares):.0%}." if shares else ""))


if __name__ == "__main__":
    main()
