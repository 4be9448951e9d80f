"""A timed plan as the activities of a Gantt chart, each with its agent or resource and its deadline."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from plansearch.scene import Activity

from .pddl.atoms import Atom, atom_text
from .pddl.expressions import Number
from .pddl.lifted import DurativeAction, LiftedProblem, Literal, leaves
from .pddl.rewriting import substitute
from .validator.steps import Step, look_up, read_step

Kind = frozenset[str]
"""An object's types, and the fixed facts about it alone, which stand for types in an untyped domain."""


def timeline(problem: LiftedProblem, lines: Sequence[str]) -> list[Activity]:
    """One for each line of the plan."""
    steps = [read_step(line) for line in lines]
    rows, deadlines = _rows(steps, problem), _deadlines(steps, problem)
    return [
        Activity(atom_text(step.words), float(step.time or 0), float(step.duration or 0), rows.get(number, ""), due)
        for number, (step, due) in enumerate(zip(steps, deadlines, strict=True))
    ]


def _rows(steps: Sequence[Step], problem: LiftedProblem) -> dict[int, str]:
    """By a step's number, the object that does it or that it occupies. One kind after another takes the steps left."""
    kinds, rows = _kinds(problem), dict[int, str]()
    while True:
        uses: dict[Kind, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for number, step in enumerate(steps):
            for name in () if number in rows else dict.fromkeys(step.words[1:]):
                uses[kinds[name]][number].append(name)
        best = max(uses.values(), key=lambda use: _fitness(use, steps), default={})
        owners = {number: names[0] for number, names in best.items()}
        is_shared = len(set(owners.values())) < len(owners)
        if _fitness(best, steps)[0] <= 0 or not (rows or is_shared):
            return rows
        rows |= owners


def _fitness(use: dict[int, list[str]], steps: Sequence[Step]) -> tuple[int, int, int]:
    """Most steps name one agent, where a move names two places. An agent does one thing at a time, and they are few."""
    own: dict[str, list[Step]] = defaultdict(list)
    for number, names in use.items():
        own[names[0]].append(steps[number])
    overlaps = sum((later.time or 0) < _end(earlier) for its in own.values() for earlier, later in pairwise(its))
    return sum(1 if len(names) == 1 else -1 for names in use.values()), -overlaps, -len(own)


def _kinds(problem: LiftedProblem) -> dict[str, Kind]:
    kinds = dict(problem.objects)
    if len(problem.domain.types) == 1:
        changing = {one.atom[0] for event in problem.events() for one in event.literals}
        for predicate, *arguments in problem.initial:
            if len(arguments) == 1 and predicate not in changing:
                kinds[arguments[0]] |= {predicate}
    return kinds


def _deadlines(steps: Sequence[Step], problem: LiftedProblem) -> list[float | None]:
    """For each step, when a timed literal next takes away something that it needs."""
    losses: dict[tuple[Atom, bool], list[Number]] = defaultdict(list)
    for change in problem.timed:
        for literal in change.effect.literals:
            losses[literal.atom, not literal.negated].append(change.time)
    actions, deadlines = problem.domain.actions_by_name(), []
    for step in steps:
        (action, binding), start = look_up(step, actions, problem), step.time or 0
        if isinstance(action, DurativeAction):
            needs = [(action.start.precondition, start), (action.invariant, _end(step))]
            needs.append((action.end.precondition, _end(step)))
        else:
            needs = [(action.precondition, start)]
        times = [
            float(time)
            for condition, until in needs
            for leaf, negated in leaves(condition)
            if isinstance(leaf, Literal)
            for time in losses[substitute(leaf.atom, binding), negated]
            if time >= until
        ]
        deadlines.append(min(times, default=None))
    return deadlines


def _end(step: Step) -> Number:
    return (step.time or 0) + (step.duration or 0)
