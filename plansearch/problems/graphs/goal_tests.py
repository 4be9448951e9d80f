"""A goal that is a function, on a map or a graph."""

from collections.abc import Callable
from typing import Any

from plansearch.engine.space import Space
from plansearch.problems.rules import OtherEnds, Preserve, Rules
from plansearch.user_code.other_ends import OtherEndsSpace


class ToGoalTest(OtherEnds):
    """For rules that never simplify: one space, which is as large as the map, then serves both kinds of goal."""

    def __init__(self, rules: Rules, goal: Callable[[Any], object]) -> None:
        super().__init__(rules, None, goal)

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        return OtherEndsSpace(self._rules.space(preserve, earlier), None, self._goal_test)


def without_test(space: Space | None) -> Space | None:
    return space.inner if isinstance(space, OtherEndsSpace) else space
