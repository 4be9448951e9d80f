"""Action elimination (Nakhost and Müller 2010): dropping the steps that a plan can do without.

Leave out one step, and each later one that then no longer applies. If the goal still holds, they were all needless.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import inf

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.costs import exceeds
from plansearch.engine.limits import budget

from ..spaces.lists import Lists
from ..spaces.progression import ProgressionSpace
from ..task.ground import Task
from ..task.origin import Origin

MAX_WORK = 50_000_000  # in the units of `step_work`; the work is quadratic in the length of the plan


def shortened(
    space: ProgressionSpace,
    actions: list[int],
    goal: Sequence[int] | None = None,
    judge: Callable[[tuple[int, ...]], float] | None = None,
    twins: Lists | None = None,
) -> list[int]:
    """A subsequence of a plan's operators that reaches the task's goal too, or another, and costs no more.

    A `judge` values the plans in place of their costs. A step that no longer applies may give way to its `twins`.
    Steps that are no plan of this space come back as they are.
    """
    wanted = Lists([space.task.goal if goal is None else goal])
    plan, kept = IntVector(), IntVector()
    for action in actions:
        plan.append(action)
    state, place, work = space.initial(), 0, 0
    vital = _sole_givers(space.task, wanted.row(0), actions)
    rest = _cost_from(space, state, plan, 0, vital, kept, wanted, twins)
    if rest < 0:
        return actions
    plan, kept = kept, plan  # with the twins that apply, so that each step can be followed
    while place < plan.size and work < MAX_WORK:
        kept.size = 0
        cost = -1 if vital[plan.items[place]] else _cost_from(space, state, plan, place + 1, vital, kept, wanted, twins)
        work += plan.size - place + kept.size * space.step_work
        if cost >= 0 and (_is_no_worse(judge, plan, place, kept) if judge else not exceeds(cost, rest)):
            rest, plan.size = cost, place
            for index in range(kept.size):
                plan.append(kept.items[index])
        else:
            rest -= space.cost(state, plan.items[place])
            state = space.follow(state, plan.items[place])
            place += 1
    return list(plan.to_array())


def twins_in(task: Task) -> Lists:
    """For each operator, the others of its origin."""
    groups: dict[Origin, list[int]] = defaultdict(list)
    for number, operator in enumerate(task.operators):
        groups[operator.origin].append(number)
    return Lists([[twin for twin in groups[one.origin] if twin != own] for own, one in enumerate(task.operators)])


def _is_no_worse(judge: Callable[[tuple[int, ...]], float], plan: IntVector, place: int, kept: IntVector) -> bool:
    steps = tuple(plan.to_array())
    return judge((*steps[:place], *kept.to_array())) <= judge(steps) < inf


def _sole_givers(task: Task, goal: list[int], actions: list[int]) -> bytearray:
    """For each operator, whether it is the only step of the plan to give some goal that the start lacks."""
    givers: dict[int, set[int]] = {literal >> 1: set() for literal in goal if not literal & 1}
    for action in set(actions):
        operator = task.operators[action]
        for atom in givers.keys() & set(operator.adds).union(*[one.adds for one in operator.conditional_effects]):
            givers[atom].add(action)
    vital, counts = bytearray(len(task.operators)), Counter(actions)
    for atom in givers.keys() - task.initial:
        if sum([counts[action] for action in givers[atom]]) == 1:
            vital[min(givers[atom])] = True
    return vital


def _cost_from(
    space: ProgressionSpace,
    state: int,
    plan: IntVector,
    first: int,
    vital: bytearray,
    kept: IntVector,
    goal: Lists,
    twins: Lists | None,
) -> float:
    """Take those steps from `first` on that apply, and put them in `kept`. Returns their cost, or -1 if they fail."""
    size, cost = space.size(), 0.0
    for place in range(first, plan.size):
        action = plan.items[place]
        child = space.follow(state, action)
        if child < 0 and twins is not None:
            for index in range(twins.starts[action], twins.starts[action + 1]):
                if child < 0:
                    action, child = twins.items[index], space.follow(state, twins.items[index])
        if child >= 0:
            budget.tick()
            cost += space.cost(state, action)
            state = child
            kept.append(action)
        elif vital[plan.items[place]]:
            break
    space.valuation.load(state)
    reaches_goal = space.valuation.satisfies(goal, 0)
    space.truncate(size)
    return cost if reaches_goal else -1
