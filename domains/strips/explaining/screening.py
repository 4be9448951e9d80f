"""Testing thousands of guesses at once: which of them bring the goal within reach, if deletes are ignored?

One wide task is ground that has the operators of all the changed models. Each literal then gets a number with a
bit for each guess, which says whether the literal can be reached under that guess. An operator's number is the
AND of its preconditions' numbers, and is ORed into those of its effects, until nothing changes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from attrs import evolve

from plansearch.engine.limits import budget

from ..pddl.lifted import FALSE, Action, Effect, LiftedProblem, Literal
from ..pddl.rewriting import substitute
from ..task.ground import Operator, Task
from ..task.literals import effect_literals
from .changes import AddEffect, AddFact, Change, Guesses
from .formulas import operators_by_action, with_actions
from .numbers import without_numbers
from .sorts import Sorts
from .trials import Trials

LEAST_STATIC = 0.5  # the score that a static guess needs in the first round, since it multiplies the operators
MAX_ATOMS = 2000  # that one guessed effect may set
MAX_INSTANCES = 150_000  # of guessed effects

Step = tuple[Sequence[int], list[tuple[int, int]]]
"""The literals that an operator needs, and each that it gives, with the bits of the guesses under which it does."""


def screened(problem: LiftedProblem, guesses: Guesses, sorts: Sorts, trials: Trials) -> Guesses:
    """The guesses that pass."""
    changing = problem.domain.changing_predicates()
    likely = {change: score for change, score in guesses.items() if change.subject in changing or score >= LEAST_STATIC}
    return _passing(problem, likely, sorts, trials) or _passing(problem, guesses, sorts, trials)


def _passing(problem: LiftedProblem, guesses: Guesses, sorts: Sorts, trials: Trials) -> Guesses:
    bits = {change: 1 << place for place, change in enumerate(guesses)}
    task = without_numbers(trials.ground(_widened(problem, guesses, sorts)))
    worlds = Worlds(task, problem, bits)
    trials.work += worlds.work
    passed = worlds.all_of(task.goal)
    return {change: score for change, score in guesses.items() if passed & bits[change]}


def _widened(problem: LiftedProblem, guesses: Guesses, sorts: Sorts) -> LiftedProblem:
    """The problem with every atom that a guess may give."""
    atoms = [guess.atom for guess in guesses if isinstance(guess, AddFact)]
    patterns = {}
    for guess in guesses:
        if isinstance(guess, AddEffect):
            predicate, *terms = guess.literal.atom
            ranges = sorts.of_parameters(guess.action)
            places = [sorts.of_place(predicate, at) & ranges.get(term, {term}) for at, term in enumerate(terms, 1)]
            patterns[frozenset([predicate]), *places] = True
    for pattern in patterns:
        budget.check()
        atoms += islice(product(*map(sorted, pattern)), MAX_ATOMS)
    # The grounder leaves static facts out of preconditions. An action that never applies makes them changeable.
    deletes = {atom[0]: Literal(atom, negated=True) for atom in atoms}
    idle = Action("<idle>", (), FALSE, (Effect(tuple(deletes.values())),))
    return evolve(
        with_actions(problem, [*problem.domain.actions, idle]), initial=tuple(dict.fromkeys([*problem.initial, *atoms]))
    )


class Worlds:
    """Under which guesses each literal can be reached."""

    def __init__(self, task: Task, problem: LiftedProblem, bits: Mapping[Change, int]) -> None:
        self.work = 0
        self._all = (1 << len(bits)) - 1
        self._numbers = {atom: 2 * number for number, atom in enumerate(task.atoms)}
        initial = set(problem.initial)
        self._reached = [self._all * (true == (atom in initial)) for atom in task.atoms for true in (True, False)]
        effects: dict[str, list[tuple[AddEffect, int]]] = defaultdict(list)
        for change, bit in bits.items():
            if isinstance(change, AddFact) and change.atom in self._numbers:
                self._reached[self._numbers[change.atom]] |= bit
            elif isinstance(change, AddEffect):
                effects[change.action.name].append((change, bit))
        operators = operators_by_action(task, problem.domain)
        certain = [(axiom.body, [2 * axiom.head]) for axiom in task.axioms]
        for one in task.operators:
            certain.append((one.preconditions, effect_literals(one)))
            certain += [(one.preconditions + own.conditions, effect_literals(own)) for own in one.conditional_effects]
        steps: list[Step] = [(needs, [(literal, self._all) for literal in gives]) for needs, gives in certain]
        self._spread(steps)
        share = MAX_INSTANCES // max(1, len(effects))
        for name, guessed in effects.items():
            steps += self._guessed_steps(operators[name], guessed[: max(3, share // max(1, len(operators[name])))])
        self._spread(steps)

    def all_of(self, literals: Sequence[int]) -> int:
        bits = self._all
        for literal in literals:
            bits &= self._reached[literal]
        return bits

    def _guessed_steps(self, operators: list[Operator], guessed: list[tuple[AddEffect, int]]) -> Iterator[Step]:
        self.work += len(operators) * len(guessed) // 2
        for operator in operators:
            budget.tick()
            binding = operator.origin.binding(guessed[0][0].action)
            given = []
            for change, bit in guessed:
                number = self._numbers.get(substitute(change.literal.atom, binding))
                if number is not None and not self._reached[number + change.literal.negated] & bit:
                    given.append((number + change.literal.negated, bit))
            yield operator.preconditions, given

    def _spread(self, steps: list[Step]) -> None:
        reached = self._reached
        users: dict[int, list[int]] = defaultdict(list)
        waiting = [number for number, (_, gives) in enumerate(steps) if any(own & ~reached[one] for one, own in gives)]
        for number in waiting:
            for literal in steps[number][0]:
                users[literal].append(number)
        applied = [0] * len(steps)
        while waiting:
            budget.check()
            self.work += len(waiting)
            grown = set()
            for number in waiting:
                needs, gives = steps[number]
                bits = self.all_of(needs)
                if bits != applied[number]:
                    applied[number] = bits
                    for literal, own in gives:
                        if more := bits & own & ~reached[literal]:
                            reached[literal] |= more
                            grown.add(literal)
            waiting = sorted({number for literal in grown for number in users[literal]})
