"""A ground task as a domain, searched forward or backward."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, cast

from plansearch.engine import costs
from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.objective import COST, Objective
from plansearch.problems.packed import PackedDomain
from plansearch.problems.rules import OtherEnds, Path, Preserve, Rules
from plansearch.problems.uncertain import MayBeUncertain, require_certain
from plansearch.result import Plan, Repair, Stats, Step
from plansearch.strategies import LAZY, Setup
from plansearch.strategies.improvers import restarting_lazily
from plansearch.user_code.other_ends import OtherEndsSpace

from .collector import collector_paused
from .fast.shortening import shortened
from .fast.strategy import FAST
from .grounding.grounder import whole
from .heuristics import PROGRESSION, REGRESSION, STRIPS_ONLY
from .optimal.strategy import ADAPTIVE
from .pddl.atoms import Atom
from .pddl.expressions import evaluate, rounded
from .pddl.lifted import Literal
from .pddl.rewriting import conjuncts, normal_form
from .simplifying import mutexes
from .simplifying.assumptions import Assumptions
from .simplifying.relevance import simplify
from .spaces.progression import ProgressionSpace
from .spaces.regression import RegressionSpace
from .spaces.stubborn import StubbornSets
from .spaces.trajectory import Trajectory, follow, space_for
from .task.features import beyond_strips, require_strips
from .task.ground import UNREACHABLE, Task
from .task.literals import NOT, Literals, holds, named, text
from .validator.sequential import validate
from .validator.steps import read_step

if TYPE_CHECKING:
    from plansearch.engine.choices import Choices

    from .replanning import Replanner
    from .task.named import NamedOperator

# What builds on these classes is found by name when it is first needed, as a plugin is.
NUMERIC = f"{__package__}.numeric_domain:NumericProgression"
TEMPORAL = f"{__package__}.temporal_domain:TemporalProgression"
EXPLAINER = f"{__package__}.explaining.explanation:explain"

MAX_PRUNED_OPERATORS = 5000  # beyond this, finding mutexes tends to take longer than finding some plan


class TestedGoal(OtherEnds):
    """A task whose goal is a function of the state. Its plans are priced as all others are."""

    def finish(self, path: Path, preserve: Preserve) -> Plan:
        inner = Path(cast(OtherEndsSpace, path.space).inner, path.states, path.actions)
        return self._rules.finish(inner, Preserve.STATES)


class TaskDomain(PackedDomain[Literals, str]):
    """What the two directions share. An action is a name such as `(stack a b)`.

    `initial`, `goal` and `operators` are there for heuristics of your own. They name a literal by its atom,
    `("on", "a", "b")`, or as `("not", "on", "a", "b")`. They leave out of a condition its static facts and its
    disjunctions, so what they list is necessary, but with disjunctions may not be enough.
    """

    default_heuristic = "lmcut"
    a_star_heuristic: str | None = "ilmcut"
    fixed = ("task", "operators")

    def __init__(self, task: Task) -> None:
        if not isinstance(task, Task):
            raise InputError(f"{type(self).__name__} takes a Task, as load and make_task give")
        self.task = task
        self.unit_costs = not task.general_costs

    @cached_property
    def initial(self) -> Literals:
        """The atoms that are true at the start."""
        return Trajectory(self.task, ())[0]  # type: ignore[no-any-return]

    @cached_property
    def goal(self) -> Literals:
        """The literals that a plan must make true."""
        return named(self._whole, self._whole.goal)

    @cached_property
    def operators(self) -> "tuple[NamedOperator, ...]":
        """The ground operators."""
        from .task.named import named_operators  # few runs need it

        return tuple(named_operators(self._whole))

    @staticmethod
    def holds(literal: Atom, atoms: Literals) -> bool:
        """Whether a literal is true where just these atoms are."""
        return holds(literal, atoms)

    def validate(self, actions: Sequence[str]) -> float:
        """The cost of a plan, replayed on the lifted model. Raises `InvalidPlan` at the first step that fails."""
        if self.task.problem is None:
            raise InputError("this task has no lifted model to validate on; build it with make_task or load")
        return validate(self.task.problem, actions)

    def steps_of_plan(self, actions: Sequence[str]) -> list[Step]:
        """What `Result.steps` gives."""
        steps = []
        for step in map(read_step, actions):
            times = () if step.time is None else (float(step.time), float(step.duration or 0))
            steps.append(Step(step.words[0], step.words[1:], *times))
        return steps

    @cached_property
    def objective(self) -> Objective:
        """The problem's metric, if it has one."""
        if (problem := self.task.problem) is None or problem.metric is None:
            return COST
        return Objective(maximize=problem.metric.maximize, is_metric=True, value_at=partial(_metric_after, problem))

    @property
    def notes(self) -> Sequence[str]:
        """What the reader has to say about the task, such as which costs count."""
        return () if self.task.problem is None else self.task.problem.notes

    def with_ends(self, start: Any, goal: Any) -> Rules:
        """The task from where the atoms in `start` hold, or to other literals, in either direction."""
        task = self._replanner.posed(start, None if callable(goal) else goal)
        if callable(goal):
            return TestedGoal(Progression(task), None, goal)
        if type(task) is not type(self.task):  # other static facts may bring numbers into play, or take them out
            return Progression(task)
        posed = copy(self)  # without what is cached, but with all that a subclass has added
        vars(posed)["task"] = task
        return posed

    def describe(self, state: Literals) -> str:
        """A state as PDDL writes it."""
        if UNREACHABLE not in state or self.task.problem is None:
            return text(state)
        # The grounder has put that atom in the place of a goal that is out of reach.
        parts = conjuncts(normal_form(self.task.problem.goal))
        goal = [(NOT, *part.atom) if part.negated else part.atom for part in parts if isinstance(part, Literal)]
        return text(frozenset(goal)) + " …" * (len(goal) < len(parts)) if goal else "the goal"

    @property
    def static_facts(self) -> Literals:
        """The atoms that hold in every state. A trace shows them only once."""
        return self.task.static_facts

    def explain(self, proof: Stats) -> Iterator[str | Repair]:
        """The cause in the model's own words, and the smallest changes that give a plan."""
        explain: Callable[[Task, float], Iterator[str | Repair]] = resolve_name(EXPLAINER)
        return explain(self.task, proof.setup_seconds + proof.search_seconds)

    @cached_property
    def _whole(self) -> Task:
        return whole(self.task)

    def _task_for(self, preserve: Preserve) -> Task:
        """A partial task keeps no more than a cheapest plan."""
        return self._whole if preserve >= Preserve.EVERY_PLAN else self.task

    @cached_property
    def _replanner(self) -> "Replanner":
        from .replanning import Replanner  # few runs need it

        return Replanner(self.task)


class Progression(MayBeUncertain, TaskDomain):
    """Search from the initial state. A state is the frozenset of its true atoms, such as `("on", "a", "b")`."""

    fast, fast_heuristic = FAST, "hff-steps"

    def __new__(cls, task: Task | None = None, *arguments: Any, **keywords: Any) -> "Progression":
        """A task with numbers or durative actions gets a subclass, as `Path()` gives a `PosixPath`."""
        if not isinstance(task, Task) or not (task.has_durative_actions or task.has_numbers):
            return super().__new__(cls)
        kind: type[Progression] = resolve_name(TEMPORAL if task.has_durative_actions else NUMERIC)
        if cls is not Progression and not issubclass(cls, kind):
            raise InputError(f"for this task, {cls.__name__} must extend {kind.__name__}")
        return super().__new__(kind if cls is Progression else cls)

    @property
    def default_setup(self) -> Setup:
        """A* with `ilmcut`, which other searches join if the task is hard."""
        return ADAPTIVE

    @property
    def heuristics(self) -> Sequence[Heuristic]:
        """The heuristics that can handle this task."""
        return [heuristic for heuristic in PROGRESSION if heuristic.name not in self.refusals]

    @cached_property
    def refusals(self) -> Mapping[str, str]:
        """By name, why each other heuristic does not fit."""
        features = beyond_strips(self.task)
        unfit = [one for one in PROGRESSION if one.name in STRIPS_ONLY or (one.path_dependent and self.is_uncertain)]
        return refusals_of(unfit if features else (), f"cannot handle this task's {features}")

    @cached_property
    def is_uncertain(self) -> bool:
        """Whether the task has `probabilistic` or `oneof` effects, and so needs a policy."""
        return self.task.is_uncertain

    def choices(self) -> "Choices":
        """The actions with their outcomes. The space is the determinisation, and so heuristics keep their claims."""
        from .spaces.choices import OperatorChoices  # few runs need it

        return OperatorChoices(self.space(Preserve.STATES))

    @collector_paused()
    def space(self, preserve: Preserve, earlier: Space | None = None) -> ProgressionSpace:
        """The rules, compiled. An earlier space serves a new start that agrees with its `assumptions`."""
        if preserve < Preserve.STATES:
            require_certain(self)
        task = self._task_for(preserve)
        if (
            isinstance(earlier, ProgressionSpace)
            and earlier.task.has_numbers == task.has_numbers
            and earlier.restart(task)
        ):
            return earlier
        assumptions = Assumptions(task)
        is_shown = preserve >= Preserve.EVERY_PLAN
        space = space_for(task, shown=True) if is_shown else self._simplified_space(task, preserve, assumptions)
        space.assumptions = assumptions
        return space

    def successor_filter(self, space: Any) -> StubbornSets | None:
        """Stubborn sets, in a plain STRIPS task."""
        return None if beyond_strips(space.task) else StubbornSets(space)

    def finish(self, path: Path, preserve: Preserve) -> Plan:
        """The plan with its states in full. If any plan will do, it loses the steps that it can do without."""
        space = cast(ProgressionSpace, path.space)
        actions, step_costs = space.operators_along(path.states, path.actions), path.labels()[1]
        if preserve is Preserve.SOME_PLAN:
            size, actions = space.size(), shortened(space, actions)
            step_costs = list(map(space.cost, accumulate(actions, space.follow, initial=space.initial()), actions))
            space.truncate(size)  # the search may go on
        steps = Trajectory(self._task_for(preserve), [space.task.operators[action].origin for action in actions])
        return priced_plan(self.task, steps, steps, step_costs)

    def _simplified_space(self, task: Any, preserve: Preserve, assumptions: Assumptions) -> ProgressionSpace:
        if preserve is Preserve.SOME_PLAN and len(task.operators) > MAX_PRUNED_OPERATORS:
            return ProgressionSpace(simplify(task, assumptions))
        return ProgressionSpace(*mutexes.prune(task, assumptions))

    def retrace(self, plan: Plan, space: Any) -> None:
        """Give the states of a plan ids. A simplified space lacks some of their atoms, so this takes its steps."""
        follow(space, cast(Trajectory, plan.states).origins)


class Regression(TaskDomain):
    """Search from the goal. A state is a frozenset of literals, and is a goal if they hold at the start.

    A result lists its actions in the order of execution. Its states are what must hold before each, and then
    the task's goal. Raises `InputError` if the task has a feature that regression cannot handle.
    """

    heuristics: Sequence[Heuristic] = REGRESSION
    backward = True
    fast = Setup(LAZY, ["hff"], improving=["hff"], improvers=[restarting_lazily])

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        require_strips(task, "regression", "; use progression")

    @cached_property
    def refusals(self) -> Mapping[str, str]:
        """By name, why each other heuristic does not fit."""
        names = {heuristic.name for heuristic in REGRESSION}
        return refusals_of([one for one in PROGRESSION if one.name not in names], "works only in progression")

    @collector_paused()
    def space(self, preserve: Preserve, earlier: Space | None = None) -> RegressionSpace:
        """The rules, compiled. Its mutexes and all its heuristics depend on the start, so none is reused."""
        task = self._task_for(preserve)
        require_strips(task, "regression", "; use progression")
        task = mutexes.prune(task)[0] if preserve <= Preserve.CHEAPEST_PLAN else task
        found = mutexes.reachable_pairs(task)
        return RegressionSpace(task, None if found is None else found[0])

    def with_ends(self, start: Any, goal: Any) -> Rules:
        """`start` is a state of the world here too, and not one of this search's sets, which lack static facts."""
        if start and self.task.static_facts and start == self.initial_state():
            raise InputError("that start is the goal; in regression too, give a state of the world, such as `initial`")
        return super().with_ends(start, goal)

    def for_every_plan(self) -> Rules:
        """Progression. Regression takes only the steps that the goal needs, and so would miss plans."""
        return Progression(self.task)

    def finish(self, path: Path, preserve: Preserve) -> Plan:
        """The plan in the order of execution."""
        operators = [cast(RegressionSpace, path.space).task.operators[action] for action in reversed(path.actions)]
        steps = Trajectory(self._task_for(preserve), [operator.origin for operator in operators])
        return priced_plan(self.task, steps, steps.subgoals(), [operator.cost for operator in operators])


def priced_plan(task: Task, steps: Trajectory, states: Sequence[Any], step_costs: Iterable[float]) -> Plan:
    """A plan with its cost and its metric. PDDL's costs are decimals, and add up as such: 0.1 and 0.2 make 0.3."""
    total = sum(count * Fraction(str(cost)) for cost, count in Counter(step_costs).items())
    has_metric = task.problem is not None and task.problem.metric is not None
    names = [origin.name for origin in steps.origins]
    return Plan(names, states, costs.tidy(float(total)), _metric_after(task.problem, total) if has_metric else None)


def _metric_after(problem: Any, cost: Fraction | float) -> float:
    """The value of a metric that no step makes better, after a plan of that cost."""
    first = evaluate(problem.metric.expression, lambda term: problem.values.get(term, 0))
    return rounded(first + Fraction(str(cost)) * (-1 if problem.metric.maximize else 1))


def refusals_of(unfit: Iterable[Heuristic], reason: str) -> dict[str, str]:
    return {key: f"{heuristic.name} {reason}" for heuristic in unfit for key in (heuristic.name, *heuristic.aliases)}
