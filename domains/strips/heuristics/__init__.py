"""The heuristics of classical planning, by name and direction."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any

from attrs import evolve

from plansearch.engine.space import Evaluator
from plansearch.problems.heuristics import Heuristic

from .landmarks.incremental import IncrementalCut
from .landmarks.lmcut import LandmarkCut
from .relaxation.exploration import GoalCost
from .relaxation.ff import FF

Build = Callable[[Any], Evaluator]
PROGRESSION: list[Heuristic] = []
REGRESSION: list[Heuristic] = []
SETUP_PASSES = 600
STRIPS_ONLY = ("set-level",)
"""The heuristics that cannot handle what `features.beyond_strips` names."""


def _one_pass(space: Any) -> float:
    """The work of going through the relaxed task."""
    task = space.task
    return (
        300
        + 4 * (len(task.atoms) + len(task.axioms))
        + 7 * sum([1 + len(one.conditional_effects) for one in task.operators])
    )


def _register(name: str, summary: str, forward: Build, back: Build | None, **claims: Any) -> None:
    claims = {"work": _one_pass, "setup_work": lambda space: SETUP_PASSES * _one_pass(space), **claims}
    heuristic = Heuristic(name, summary, lambda _, space: forward(space), **claims)
    PROGRESSION.append(heuristic)
    if back is not None:
        REGRESSION.append(evolve(heuristic, build=lambda _, space: back(space)))


def _later(name: str, **options: bool) -> Build:
    """An evaluator whose module is imported only once it is built, as a small default search needs none."""
    return lambda space: resolve_name(f"{__name__}.{name}")(space, **options)


_abstractions = partial(_later, "abstractions.online:OnlinePartitioning")
_register("lmcut", "the summed costs of landmarks", LandmarkCut, LandmarkCut, admissible=True)
_register(
    "ilmcut",
    "lmcut that reuses the parent's landmarks",
    IncrementalCut,
    IncrementalCut,
    admissible=True,
    path_dependent=True,
    two_stage=True,
)
_register("scp", "pdbs and cartesian in one cost partitioning", _abstractions(), None, admissible=True)
_register("pdbs", "pattern databases that share the costs", _abstractions(cartesian=False), None, admissible=True)
_register(
    "cartesian",
    "Cartesian abstractions that share the costs",
    _abstractions(projections=False),
    None,
    admissible=True,
)
_register(
    "hmax",
    "the cost of the dearest goal, deletes ignored",
    partial(GoalCost, additive=False),
    _later("backward:relaxed_cost", additive=False),
    admissible=True,
    consistent=True,
)
_register(
    "hadd",
    "the summed costs of the goals, deletes ignored",
    partial(GoalCost, additive=True),
    _later("backward:relaxed_cost", additive=True),
    safe=True,
)
_register("hff", "the cost of a plan that ignores deletes", FF, _later("backward:FF"), safe=True, aliases=("hmrp",))
_register("hff-steps", "the length of a plan that ignores deletes", _later("steps:plan_length"), None, safe=True)
_register(
    "landmarks",
    "how many landmarks the path has yet to reach",
    _later("steps:landmark_count"),
    None,
    safe=True,
    path_dependent=True,
)
_register(
    "set-difference",
    "how many goals do not hold",
    _later("graph.levels:SetDifference"),
    _later("backward:set_difference"),
    safe=True,
    aliases=("h0",),
)
_register(
    "sum-level",
    "the sum of the goals' first levels in the planning graph",
    _later("graph.levels:SumLevel"),
    _later("backward:relaxed_level", summed=True),
    safe=True,
    aliases=("h1",),
)
_register(
    "max-level",
    "the first level that holds all goals",
    _later("graph.levels:max_level"),
    _later("backward:relaxed_level", summed=False),
    admissible=True,
    consistent=True,
    aliases=("h2",),
)
_register(
    "set-level",
    "the first level that holds all goals with no two mutex",
    _later("graph.levels:SetLevel"),
    _later("backward:SetLevel"),
    admissible=True,
    consistent=True,
    aliases=("h3",),
)
