"""Trying guesses, the likeliest first, until some have a plan (Göbelbecker et al. 2010)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import inf

from plansearch.result import Status

from ..pddl.lifted import LiftedProblem
from ..task.ground import Task
from .changes import Change, DropGoal, Guesses
from .trials import Trials

FOR_THE_FIRST, FOR_MORE = 2_000_000, 300_000  # work
FIRST_TRIAL, PER_TRIAL = 500_000, 40_000  # likelier guesses get longer searches
MIN_TRIES = 4  # however large the task
MAX_CHANGES, MAX_GOALS = 3, 2
FAILED, CONFIRMED = 0.4, 5  # what each outcome takes from the scores of the guesses that are like it
FAR_BEHIND = 6  # a score this much below the best repair's is not worth telling


def confirmed(problem: LiftedProblem, guesses: Guesses, trials: Trials) -> Iterator[tuple[Change, Task]]:
    """The changes whose task has a plan, likeliest first, each with that task."""
    queues: dict[tuple[type, str], list[Change]] = defaultdict(list)
    for change in sorted(guesses, key=guesses.__getitem__)[::-1]:
        queues[type(change), change.subject].append(change)
    penalties: dict[tuple[type, str], float] = dict.fromkeys(queues, 0)
    found: Counter[bool] = Counter()  # by whether they drop a goal
    began, floor, tries = trials.work, -inf, 0
    while queues and (tries < MIN_TRIES or trials.work - began < (FOR_MORE if found[False] else FOR_THE_FIRST)):
        kind = max(queues, key=lambda kind: guesses[queues[kind][0]] - penalties[kind])
        change = queues[kind].pop(0)
        drops = isinstance(change, DropGoal)
        is_done = found[drops] >= (MAX_GOALS if drops else MAX_CHANGES) or (not drops and guesses[change] < floor)
        if is_done or not queues[kind]:
            del queues[kind]
        if is_done:
            continue
        task = trials.ground(change.apply(problem))
        allowance = PER_TRIAL if found[False] else max(PER_TRIAL, FIRST_TRIAL >> tries)
        tries += 1
        if trials.solve(task, allowance) is not Status.SOLVED:
            penalties[kind] += FAILED
            continue
        found[drops] += 1
        floor = max(floor, guesses[change] - FAR_BEHIND)
        for other in penalties:
            penalties[other] += CONFIRMED * (other[1] == change.subject)
        yield change, task
