"""The heuristics of numeric tasks, by name."""

from collections.abc import Callable
from functools import partial
from typing import Any

from plansearch.engine.space import Evaluator
from plansearch.problems.heuristics import Heuristic

from ..landmarks.lmcut import LandmarkCut
from ..relaxation.exploration import GoalCost
from ..relaxation.ff import FF
from .distance import GoalDistance
from .relaxed import NumericRelaxation


def _relaxing(
    name: str,
    summary: str,
    kind: Callable[..., Evaluator],
    passes: int = 1,
    step_cost: int | None = None,
    **claims: Any,
) -> Heuristic:
    """One whose estimate takes about so many passes through the relaxed task."""

    def build(domain: object, space: Any) -> Evaluator:
        return kind(space, relaxed=NumericRelaxation(space, step_cost, claims.get("admissible", False)))

    def work(space: Any) -> float:
        return passes * (500 + 20 * len(space.task.atoms) + 60 * len(space.task.operators))

    return Heuristic(name, summary, build, work=work, **claims)


PLAN_LENGTH = _relaxing("hff-steps", "the length of a relaxed plan, with repetitions", FF, step_cost=1, safe=True)
DISTANCE = Heuristic(
    "goal-distance", "how far the goal's conditions are from holding", lambda _, space: GoalDistance(space), safe=True
)
HEURISTICS = (
    _relaxing("lmcut", "the summed costs of landmarks", LandmarkCut, passes=10, admissible=True),
    _relaxing("hmax", "the cost of the dearest subgoal", partial(GoalCost, additive=False), admissible=True),
    _relaxing("hadd", "the summed costs of the subgoals", partial(GoalCost, additive=True), safe=True),
    _relaxing("hff", "the cost of a relaxed plan, with repetitions", FF, safe=True, aliases=("hmrp",)),
    PLAN_LENGTH,
    DISTANCE,
)
