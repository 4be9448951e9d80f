"""Break solvable PDDL tasks at random, and see whether the explanation finds the slip.

    python benchmarks/slips.py [--slips N] [--seed N] [--verbose] FOLDER...

Each folder holds the files of one domain. One of its first tasks loses an initial fact or an add effect, by turns,
drawn anew until the task is proved unsolvable. To drop the only goal does not count as a repair. Times are CPU seconds.
A slip takes about half a second.
"""

import argparse
import random
import time
from pathlib import Path

from attrs import evolve
from measuring import print_table

from plansearch import InputError, Status, search
from plansearch.domains.strips import Progression
from plansearch.domains.strips.explaining.explanation import explain
from plansearch.domains.strips.pddl.finding import find
from plansearch.domains.strips.pddl.rewriting import conjuncts
from plansearch.domains.strips.reader import ground_any, read

TASKS = 3  # the smallest of each folder
DRAWS = 25
SECONDS = 0.5  # to solve a task, and to prove a broken one unsolvable


def verdict(problem):
    """The status, the task and the seconds."""
    began = time.process_time()
    task = ground_any(problem)
    status = search(Progression(task), fast=True, time_limit=SECONDS, explain=False).status
    return status, task, time.process_time() - began


def solvable_tasks(folder):
    for found in sorted(find(folder), key=lambda found: Path(found.inputs[1]).stat().st_size)[:TASKS]:
        try:
            problem = read(*found.inputs)
        except InputError:
            return
        status, _, seconds = verdict(problem)
        if status is not Status.SOLVED or seconds > SECONDS:
            return
        if can_slip(problem):
            yield problem


def without_a_fact(problem, generator):
    fact = generator.choice(problem.initial)
    return evolve(problem, initial=tuple(one for one in problem.initial if one != fact)), fact, ":init"


def without_an_effect(problem, generator):
    domain = problem.domain
    adds = [(a, e, one) for a in domain.events() for e in a.effects for one in e.literals if not one.negated]
    action, effect, literal = generator.choice(adds)
    less = evolve(effect, literals=tuple(one for one in effect.literals if one is not literal))
    changed = evolve(action, effects=tuple(less if one is effect else one for one in action.effects))

    def swapped(event):
        return changed if event is action else event

    durative = tuple(evolve(one, start=swapped(one.start), end=swapped(one.end)) for one in domain.durative_actions)
    domain = evolve(domain, actions=tuple(map(swapped, domain.actions)), durative_actions=durative)
    return evolve(problem, domain=domain), literal.atom, action.name


def can_slip(problem):
    """A purely numeric task has nothing to lose."""
    effects = [literal for action in problem.domain.events() for one in action.effects for literal in one.literals]
    return bool(problem.initial) and any(not literal.negated for literal in effects)


def broken_tasks(folder, count, seed):
    """Unsolvable tasks, each with the seconds of its proof, the atom that it lost, and from where."""
    generator, problems = random.Random(f"{seed} {Path(folder).name}"), list(solvable_tasks(folder))
    for number in range(count if problems else 0):
        slip = without_an_effect if number % 2 else without_a_fact
        for _ in range(DRAWS):
            problem, atom, place = slip(generator.choice(problems), generator)
            status, task, seconds = verdict(problem)
            if status is Status.UNSOLVABLE:
                yield task, seconds, atom, place
                break


def judge(task, proof_seconds, atom, place, verbose):
    """Is there a repair in time? Has one of the first three the slip's predicate? Has the first its place too?"""
    began = time.process_time()
    items = list(explain(task, proof_seconds))
    seconds = time.process_time() - began
    repairs = [item for item in items if not isinstance(item, str)]
    hits = [repair.kind != "goal" and repair.atom.strip("()").split()[0] == atom[0] for repair in repairs]
    exact = any(hits[:1]) and place == (repairs[0].action or ":init")
    if verbose:
        print(f"\n{task.problem.domain.name} {task.name}: {place} lost ({' '.join(atom)}); {seconds:.2f} s")
        print(*[f"  {item}" for item in items if isinstance(item, str)], sep="\n")
    real = [one for one in repairs if one.kind != "goal" or len(set(conjuncts(task.problem.goal))) > 1]
    return bool(real) and seconds <= max(2, 2 * proof_seconds), any(hits[:3]), exact, seconds


def row(name, outcomes):
    *counts, seconds = zip(*outcomes, strict=True)
    shares = [f"{sum(one) / len(outcomes):.0%}" for one in counts]
    return [name, len(outcomes), *shares, f"{sum(seconds) / len(outcomes):.2f}", f"{max(seconds):.2f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--slips", type=int, default=6, help="for each domain")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print each explanation")
    options = parser.parse_args()
    outcomes = {
        Path(folder).name: [judge(*one, options.verbose) for one in broken_tasks(folder, options.slips, options.seed)]
        for folder in options.folders
    }
    rows = [row(name, own) for name, own in outcomes.items() if own]
    rows.append(row("all", [one for own in outcomes.values() for one in own]))
    header = ["Domain", "Slips", "Repaired in time", "Slip in the first three", "Slip first", "Mean s", "Most s"]
    print_table("Random slips", header, rows)


if __name__ == "__main__":
    main()
