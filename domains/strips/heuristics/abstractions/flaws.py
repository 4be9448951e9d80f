"""Large patterns, grown by the flaws in their own plans (Rovner, Sievers and Helmert 2019)."""

from random import Random

from plansearch.engine.containers.vector import IntVector

from ...task.variables import Assignment, Variables
from .abstraction import Abstraction, Saturator
from .projection import Projector

MAX_REFUSED = 2  # variables that would make the projection too large
MAX_TRIED = 40  # operators for one step of a plan
CHECK = 1200  # the work of trying one


class PatternGrower:
    """Tries a projection's plan in the real task, and adds to the pattern a variable on which it fails."""

    def __init__(self, variables: Variables, projector: Projector, saturator: Saturator) -> None:
        self._variables, self._projector, self._saturator = variables, projector, saturator
        self._random = Random(0)
        self.work = 0

    def grow(self, start: IntVector, max_transitions: int) -> Abstraction | None:
        """The last projection that is small enough, from a random goal on. None if the start misses no goal."""
        values, projection = start.to_array().tolist(), None
        pattern, refused = list[int](), set[int]()
        plan: list[list[int]] = []
        while len(refused) < MAX_REFUSED and (flaws := self._flaws(plan, values, refused.union(pattern))):
            variable = self._random.choice(flaws)
            if (larger := self._projector.project([*pattern, variable], max_transitions)) is None:
                refused.add(variable)
            else:
                pattern, projection = [*pattern, variable], larger
                plan = self._saturator.plan(larger, larger.state_of(start))
        return projection

    def _flaws(self, plan: list[list[int]], start: list[int], ignored: set[int]) -> list[int]:
        """The variables that stop the first step that fails, or else the goals that are missed at the end."""
        variables, values = self._variables, list(start)

        def missed(condition: Assignment) -> list[int]:
            self.work += CHECK
            return [each for each, value in condition.items() if values[each] != value and each not in ignored]

        for operators in plan:
            tried = operators if len(operators) <= MAX_TRIED else self._random.sample(operators, MAX_TRIED)
            operator = min(tried, key=lambda each: len(missed(variables.preconditions[each])))
            if flaws := missed(variables.preconditions[operator]):
                return flaws
            for variable, value in variables.effects[operator].items():
                values[variable] = value
        return missed({variable: variables.goal[variable] for variable in variables.goal_variables})
