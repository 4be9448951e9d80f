"""Landmarks (Porteous, Sebastia and Hoffmann 2001): what every plan must make true at some time.

They are found by chaining back from the goal, as in Richter, Helmert and Westphal (2008). Whatever all the rules
that can first give a landmark need is a landmark too; so is a small choice of facts of one predicate, if each of
those rules needs one of them.

Chaining misses the landmarks behind a wider choice, so the facts of one relaxed plan are also tried: each is a
landmark if the goal is out of reach without it.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from attrs import define, evolve, field

from plansearch.engine.limits import budget

from ...task.ground import Task
from ..relaxation.exploration import Exploration
from ..relaxation.ff import RelaxedPlan
from ..relaxation.relaxed import RelaxedTask

MAX_CHOICE = 4  # the most facts in a landmark
GOAL = 1
Facts = frozenset[int]


@define
class Landmark:
    """Some of the `literals` holds at some point of every plan.

    It also holds right before each landmark that it `enables` first does. Those are places in the list.
    """

    literals: list[int]
    is_goal: bool
    enables: list[int] = field(factory=list)


class LandmarkFinder:
    """Finds the landmarks of a start, and keeps them for later starts that are no further from the goal.

    Those only guide a search, so it is enough to drop the ones that a relaxed plan from the new start does without.
    """

    def __init__(self, relaxed: RelaxedTask) -> None:
        self._relaxed, self._exploration = relaxed, Exploration(relaxed, True)
        self._found: list[Landmark] = []
        self._found_at = -inf  # the distance of their start

    def landmarks(self, task: Task) -> list[Landmark]:
        """Those of the state that is loaded in the relaxed task. There are none if it is plainly a dead end."""
        if (distance := self._exploration.run_to_goal()) == inf:
            return []
        plan = RelaxedPlan(self._exploration)
        plan.support(GOAL)
        if distance <= self._found_at:
            return self._still_due(plan)
        self._found, self._found_at = _Chaining(task, self._relaxed, self._exploration).landmarks(plan), distance
        return self._found

    def _still_due(self, plan: RelaxedPlan) -> list[Landmark]:
        true = set(self._relaxed.sources[: self._relaxed.source_count])
        places: dict[int, int] = {}
        for place, landmark in enumerate(self._found):
            if any(
                fact in true or plan.supports(fact)
                for fact in map(self._relaxed.fact_of.__getitem__, landmark.literals)
            ):
                places[place] = len(places)
        kept = [self._found[place] for place in places]
        return [evolve(one, enables=[places[later] for later in one.enables if later in places]) for one in kept]


class _Trial(NamedTuple):
    """What comes of exploring without the rules that give some facts."""

    first_givers: list[int]
    misses_goal: bool


class _Chaining:
    def __init__(self, task: Task, relaxed: RelaxedTask, exploration: Exploration) -> None:
        self._task, self._relaxed, self._exploration = task, relaxed, exploration
        self._initial = frozenset(relaxed.sources[: relaxed.source_count])
        self._literal = {relaxed.fact_of[one]: one for one in range(2 * len(task.atoms)) if relaxed.fact_of[one] >= 0}
        self._enables: dict[Facts, list[Facts]] = {}  # its keys are the landmarks so far
        self._waiting: list[Facts] = []
        self._trials: dict[frozenset[int], _Trial] = {}  # by the rules left out

    def landmarks(self, plan: RelaxedPlan) -> list[Landmark]:
        for literal in self._task.goal:
            self._add(frozenset([self._relaxed.fact_of[literal]]))
        self._chain()
        for fact in filter(plan.supports, self._literal):
            candidate = frozenset([fact])
            if candidate not in self._enables and self._without(candidate).misses_goal:
                self._add(candidate)
                self._chain()
        return self._numbered()

    def _add(self, facts: Facts) -> None:
        if facts not in self._enables:
            self._enables[facts] = []
            if facts.isdisjoint(self._initial):
                self._waiting.append(facts)

    def _chain(self) -> None:
        while self._waiting:
            landmark = self._waiting.pop()
            rules = self._without(landmark).first_givers
            for facts in self._shared_needs([self._relaxed.needs.row(rule) for rule in rules]):
                self._add(facts)
                self._enables[facts].append(landmark)

    def _shared_needs(self, needs: list[list[int]]) -> Iterator[Facts]:
        """The facts that are in all the lists, and small sets of one predicate that meet all the lists."""
        shared = set(needs[0]).intersection(*needs)
        yield from (frozenset([fact]) for fact in sorted(shared) if fact in self._literal)
        choices: dict[tuple[str, int], set[int]] = defaultdict(set)
        for fact in sorted(set().union(*needs) - shared):
            if fact in self._literal:
                literal = self._literal[fact]
                choices[self._task.atoms[literal >> 1][0], literal & 1].add(fact)
        for choice in choices.values():
            if (
                len(choice) <= MAX_CHOICE
                and choice.isdisjoint(self._initial)
                and not any(map(choice.isdisjoint, needs))
            ):
                yield frozenset(choice)

    def _without(self, facts: Facts) -> _Trial:
        """Exploring takes most of the time, so facts that are given by the same rules share one trial."""
        budget.check()
        givers = frozenset().union(*map(self._relaxed.givers.row, facts))
        if givers not in self._trials:
            first_givers = self._exploration.run_without(sorted(givers))
            self._trials[givers] = _Trial(first_givers, self._exploration.cost_of(GOAL) == inf)
        return self._trials[givers]

    def _numbered(self) -> list[Landmark]:
        """The landmarks, less the choices that share a fact with a single landmark or an earlier choice."""
        places: dict[Facts, int] = {}
        taken: set[int] = set()
        for facts in sorted(self._enables, key=len):
            if taken.isdisjoint(facts):
                places[facts] = len(places)
                taken |= facts
        goal = set(self._task.goal)
        landmarks = []
        for facts in places:
            literals = sorted(self._literal[fact] for fact in facts)
            enables = [places[later] for later in self._enables[facts] if later in places]
            landmarks.append(Landmark(literals, goal.issuperset(literals), enables))
        return landmarks
