"""Solve a file of 15-puzzles with examples/fifteen_puzzle.py: `python benchmarks/fifteen_puzzles.py FILE [COUNT]`.

A line has the optimal length, then the tiles row by row, with 0 for the gap. `#` begins a comment. Times are CPU
seconds. The tables take half a minute, and a random puzzle a few seconds.
"""

import sys
import time
from pathlib import Path

from jit_speed import peak_bytes

from plansearch import jit, search

sys.path.append(str(Path(__file__).parents[1] / "examples"))
from fifteen_puzzle import PatternPuzzle, databases


def main(file, count=None):
    lines = [line.partition("#")[0].split() for line in Path(file).read_text(encoding="utf-8-sig").splitlines()]
    puzzles = [(int(length), " ".join(tiles)) for length, *tiles in filter(None, lines)][: count and int(count)]
    entries = sum(len(table) for _, table in databases(4))
    print(f"Tables of {entries:,} entries: {time.process_time():.1f} s", flush=True)
    wrong = generated = 0
    for number, (length, tiles) in enumerate(puzzles, 1):
        began = time.process_time()
        result = search(jit(PatternPuzzle(tiles)), "idastar")
        wrong += (result.cost, result.optimal) != (length, True)
        generated += result.stats.generated
        effort = f"{result.stats.generated:,} generated, {time.process_time() - began:.2f} s"
        print(f"{number}: {result.cost} moves (published: {length}), {effort}", flush=True)
    print(f"{len(puzzles) - wrong} of {len(puzzles)} at their published lengths; {generated:,} generated.")
    print(f"{time.process_time():.0f} s in all, and at most {peak_bytes() / 2**20:.0f} MB.")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
