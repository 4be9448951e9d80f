"""Racetrack's heuristics against the classic ones, side by side in one process, with set-up counted.

    python benchmarks/racetrack_heuristics.py COURSE LARGE [--seed N] [--prove]

COURSE is the folder of the course's tracks, and LARGE one of tracks named KIND-SIZE.json. It takes about a minute.
`--seed` measures the large tracks again on generated ones. `--prove` also solves those of size 1000 optimally, within
8 GB, which takes some minutes more.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from measuring import print_table, side_by_side

from plansearch import search
from plansearch.domains.racetrack import Racetrack, Track, load
from plansearch.domains.racetrack.generator import generate
from plansearch.domains.racetrack.testing import box

CORRIDORS = ["circuit", "maze", "spiral"]
KINDS = [*CORRIDORS, "field"]
TWISTY = "twisty0"
CAP_SECONDS = 25  # for A* with nmoves; a ratio that rests on the cap is a lower bound
MEGABYTES = 8192
DEFAULT, FAST = {}, {"fast": True}
NMOVES = {"strategy": "a*", "heuristic": "nmoves", "time_limit": CAP_SECONDS}
WALLDIST = {"strategy": "gbf", "heuristic": "walldist"}


def race(domain, *setups, rounds):
    """The least seconds and the result of each set-up."""
    return side_by_side(*(partial(search, domain, **setup) for setup in setups), rounds=rounds)


def milliseconds(seconds):
    return f"{1000 * seconds:,.2f}" if seconds < 0.1 else f"{1000 * seconds:,.0f}"


def small_tracks(domains):
    setups = {"default": DEFAULT, "gbf, walldist": WALLDIST, "a*, nmoves": NMOVES, "--fast": FAST}
    columns = list(zip(*(race(domain, *setups.values(), rounds=50) for domain in domains), strict=True))
    totals = [sum(seconds for seconds, _ in column) for column in columns]
    rows = [
        [
            name,
            sum(result.cost for _, result in column),
            f"{sum(result.stats.expanded for _, result in column):,}",
            milliseconds(total),
            f"{total / totals[1]:.2f}",
        ]
        for name, column, total in zip(setups, columns, totals, strict=True)
    ]
    header = ["Search", "Moves", "Expansions", "ms", "Time over walldist's"]
    print_table(f"The {len(domains)} small tracks, in all", header, rows)


def optimal_search(title, domains):
    """Returns the optimum of each track."""
    rows, ratios, optima = [], [], {}
    for name, domain in domains.items():
        (ours, result), (theirs, plain) = race(domain, DEFAULT, NMOVES, rounds=1 if "300" in name else 5)
        assert plain.cost == result.cost if plain.optimal else plain.bound <= result.cost, name
        optima[name], more = result.cost, "" if plain.optimal else "> "
        ratios.append(theirs / ours)
        counts = [f"{result.stats.expanded:,}", f"{more}{plain.stats.expanded:,}"]
        rows.append([name, result.cost, *counts, *map(milliseconds, (ours, theirs)), f"{more}{ratios[-1]:.1f}"])
    rows.append(["geometric mean", *[""] * 5, f"{geometric_mean(ratios):.1f}"])
    header = ["Track", "Moves", "Expansions", "with nmoves", "ms", "with nmoves", "Times faster"]
    print_table(f"Optimal search, {title}", header, rows)
    return optima


def slanted_walls():
    """Lanes along the diagonal, the middle one barred. Tables would be huge here, and save nothing."""
    rows = []
    for side in (1000, 8000):
        far, middle = side - 10, side // 2
        walls = [*box(side, side), ((middle - 2, middle + 1), (middle + 1, middle - 2))]
        for gap in range(4, middle - 10, side // 18):
            walls += [((10 + gap, 10), (far, far - gap)), ((10, 10 + gap), (far - gap, far))]
        domain = Racetrack(Track((2, 2), [(side - 2, side - 2)] * 2, walls))
        (ours, result), (theirs, plain) = race(domain, DEFAULT, NMOVES, rounds=3)
        megabytes = [f"{each.stats.peak_memory_mb:.0f}" for each in (result, plain)]
        rows.append([side, *map(milliseconds, (ours, theirs)), *megabytes])
    print_table("Long slanted walls", ["Side", "ms", "with nmoves", "Peak MB", "with nmoves"], rows)


def proofs(title, domains):
    """Returns the optimum of each track that is solved."""
    rows, optima = [], {}
    for name, domain in domains.items():
        [(seconds, result)] = race(domain, {"memory_limit": MEGABYTES}, rounds=1)
        optima[name], stats = result.cost, result.stats
        rows.append(
            [
                name,
                result.cost or result.status,
                f"{stats.expanded:,}",
                f"{seconds:.1f}",
                f"{stats.peak_memory_mb:,.0f}",
            ]
        )
    print_table(f"Optimal plans, {title}", ["Track", "Moves", "Expansions", "Seconds", "Peak MB"], rows)
    return optima


def fast_search(title, domains, optima):
    rows, ratios = [], []
    for name, domain in domains.items():
        (ours, result), (theirs, plain) = race(domain, FAST, WALLDIST, rounds=3)
        ratios.append(theirs / ours)
        excess = f"{result.cost / optima[name] - 1:.1%}" if optima.get(name) else ""
        rows.append([name, result.cost, plain.cost, excess, *map(milliseconds, (ours, theirs)), f"{ratios[-1]:.1f}"])
    moves = [sum(row[column] for row in rows) for column in (1, 2)]
    rows.append(["sum, geometric mean", *moves, "", "", "", f"{geometric_mean(ratios):.1f}"])
    header = ["Track", "Moves", "with walldist", "Above the optimum", "ms", "with walldist", "Times faster"]
    print_table(f"`--fast` against `gbf` with `walldist`, {title}", header, rows)


def large_tracks(title, track_of, extra, prove):
    def domains(kinds, sizes):
        return {f"{kind}-{size}": Racetrack(track_of(kind, size)) for kind in kinds for size in sizes}

    optima = optimal_search(title, extra | domains(CORRIDORS, [100, 300]))
    optima |= proofs(title, domains(["field"], [300]) | domains(KINDS if prove else [], [1000]))
    fast_search(title, domains(KINDS, [300, 1000]), optima)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("course", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("--seed", type=int, help="of the generated tracks")
    parser.add_argument("--prove", action="store_true")
    arguments = parser.parse_args()
    course = {path.stem: Racetrack(load(str(path))) for path in sorted(arguments.course.glob("*.json"))}
    twisty = {TWISTY: course.pop(TWISTY)}
    small_tracks(list(course.values()))
    slanted_walls()

    def given(kind, size):
        return load(str(arguments.large / f"{kind}-{size}.json"))

    large_tracks("given tracks", given, twisty, arguments.prove)
    if arguments.seed is not None:
        large_tracks(f"generated with seed {arguments.seed}", partial(generate, seed=arguments.seed), {}, prove=False)


if __name__ == "__main__":
    main()
