"""What the core asks of a problem: a space to search, and what to make of a path in it."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from plansearch.engine.space import Space, SuccessorFilter
from plansearch.errors import InputError
from plansearch.problems.goals import Goal, doubts_about, goal_test_of, read_goal
from plansearch.problems.objective import COST, REWARD, Claims, Objective
from plansearch.problems.uncertain import require_certain
from plansearch.result import Plan, Repair, Stats, total_cost
from plansearch.user_code.adapters import PythonSpace, has_rewards
from plansearch.user_code.blame import require_methods
from plansearch.user_code.other_ends import OtherEndsSpace

METHODS = ("initial_state", "successors", "is_goal")
ALL_CLAIMS = Claims()
Labels = tuple[list[Any], list[Any]]


class Preserve(IntEnum):
    """What a query needs a simplified space to keep. Each keeps what those before it do."""

    SOME_PLAN = 1  # set-up is short and plans may be shortened. A cheapest one must stay too: "anytime" goes on to it
    CHEAPEST_PLAN = 2
    EVERY_PLAN = 3
    STATES = 4  # as the user wrote them: an observer or a user's heuristic looks at them


class Path:
    """States of a space from its start to a goal, and the codes of the actions between them."""

    __slots__ = ("_labels", "actions", "space", "states")

    def __init__(self, space: Space, states: list[int], actions: list[int], labels: Labels | None = None) -> None:
        self.space, self.states, self.actions = space, states, actions
        self._labels = labels

    def labels(self) -> Labels:
        """The actions and their costs, as users see them."""
        self._labels = self._labels or self.space.label_path(self.states, self.actions)
        return self._labels


class Ends(NamedTuple):
    """How a query's start and goal stand to the domain's own."""

    start: Any = None  # those that a query gave, if the domain itself does not know of them
    goal: Goal = None
    built_ins_apply: bool = True  # false if the built-in heuristics aim at other ends than these
    has_new_target: bool = False  # true if a user's heuristics do, or costs have fallen. `Traits.with_ends` sets this
    aimed_heuristic: Any = None  # a user's heuristic that `with_ends` has aimed at these ends


class Rules:
    """A compiled domain inherits from this, or has a method `compiled_rules()`. Any other is put into `PythonRules`."""

    ends = Ends()
    opening = 1.0  # how many times the usual work the default search does before it counts as hard

    @property
    def domain(self) -> Any:
        """The domain as users see it."""
        return self

    @property
    def objective(self) -> Objective:
        """What ranks the plans."""
        return REWARD if has_rewards(self.domain) else COST

    @property
    def claims(self) -> Claims:
        """Where the space is not the whole problem, why not."""
        return ALL_CLAIMS

    @property
    def notes(self) -> Sequence[str]:
        """Sentences that every result carries."""
        return ()

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        """A space for this problem.

        `earlier` served a `Planner`'s last query, with the same `preserve` but perhaps other ends, and may be of
        any class. Return it, set to these ends, if it is right for them: its evaluators are then asked to `restart`.
        Else make a new one, which may borrow its parts. The caller empties what is returned.
        """
        raise NotImplementedError

    def with_ends(self, start: Any, goal: Any) -> "Rules":
        """The same world from another state, or to another goal; None keeps that end. Raises `InputError`.

        This general way cannot use the domain's compiled heuristics, so a compiled domain should have its own.
        """
        return OtherEnds(self, start, read_goal(goal, self.domain))

    def updated(self, changes: Mapping[Any, float]) -> "Rules":
        """The same problem after `Planner.update`. `space` is then given one that was made before the changes."""
        raise InputError("only the tiles of a map can be updated; change a graph in place, and pass others a new start")

    def for_many_queries(self) -> "Rules":
        """The rules for a `Planner`, which may prepare what would not pay for one query."""
        return self

    def for_every_plan(self) -> "Rules":
        """Rules whose paths are just the problem's plans, if these search it in some other way."""
        return self

    def backward_space(self, space: Any) -> Space | None:
        """The edges of `space` reversed, on the same ids, if there is a faster way than the domain's `predecessors`."""
        return None

    def successor_filter(self, space: Any) -> SuccessorFilter | None:
        """A filter that leaves a cheapest plan, if one pays. It serves for as long as the space does."""
        return None

    def finish(self, path: Path, preserve: Preserve) -> Plan:
        """The plan to report for a path. A domain may reverse, shorten or translate it."""
        actions, step_costs = path.labels()
        return Plan(actions, path.space.decode_path(path.states), total_cost(step_costs))

    def retrace(self, plan: Plan, space: Space) -> None:
        """Give the states of a finished plan ids in one of this problem's spaces."""
        for state in plan.states:
            space.encode(state)

    def verify(self, plan: Plan) -> None:
        """Raise if a second statement of the rules, where there is one, disagrees with a finished plan."""

    def explain(self, proof: Stats) -> Iterator[str | Repair]:
        """Why there is no plan, and what would give one. Whatever comes before a limit strikes is kept."""
        return iter(())


class PythonRules(Rules):
    """A domain that is just its three methods."""

    def __init__(self, domain: Any) -> None:
        self._domain = domain

    @property
    def domain(self) -> Any:
        return self._domain

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        return earlier if type(earlier) is PythonSpace else PythonSpace(self._checked())

    def for_many_queries(self) -> Rules:
        self._checked()
        return self

    def with_ends(self, start: Any, goal: Any) -> Rules:
        return OtherEnds(self, start, read_goal(goal, self._checked()), built_ins_apply=goal is None)

    def explain(self, proof: Stats) -> Iterator[str | Repair]:
        return doubts_about(None, self._domain)

    def _checked(self) -> Any:
        require_certain(self._domain)
        require_methods(self._domain, "successors")
        return self._domain


class OtherEnds(Rules):
    """Any problem from another state, or to another goal."""

    def __init__(self, rules: Rules, start: Any, goal: Goal, built_ins_apply: bool = False) -> None:
        self._rules, self.ends, self._goal_test = rules, Ends(start, goal, built_ins_apply), goal_test_of(goal)

    @property
    def objective(self) -> Objective:
        return self._rules.objective

    @property
    def claims(self) -> Claims:
        return self._rules.claims

    @property
    def domain(self) -> Any:
        return self._rules.domain

    @property
    def notes(self) -> Sequence[str]:
        return self._rules.notes

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        inner = self._rules.space(Preserve.STATES, earlier.inner if isinstance(earlier, OtherEndsSpace) else None)
        return OtherEndsSpace(inner, self.ends.start, self._goal_test)

    def backward_space(self, space: Any) -> Space | None:
        return self._rules.backward_space(space.inner)

    def explain(self, proof: Stats) -> Iterator[str | Repair]:
        return doubts_about(self.ends.goal, self.domain)


def rules_of(domain: Any) -> Rules:
    if isinstance(domain, Rules):
        return domain
    own = None if isinstance(domain, type) else getattr(domain, "compiled_rules", None)
    return PythonRules(domain) if own is None else own()


def space_of(domain: Any) -> Space:
    """A new space for any domain, with the states as its user knows them."""
    return rules_of(domain).space(Preserve.STATES)
