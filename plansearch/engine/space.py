"""What the search loops know of a problem: a space, evaluators, and perhaps ways to prune."""

from typing import Any

from plansearch.engine.containers.store import StateStore
from plansearch.engine.containers.vector import FloatVector, IntVector
from plansearch.engine.edges import EdgeStack
from plansearch.engine.limits import budget


class Space:
    """The textbook's ACTIONS, RESULT and ACTION-COST, on integers.

    States get the ids 0, 1, 2... as they are first met. An action is any non-negative code that the space
    understands together with the state in which it applies.
    """

    def start(self) -> int:
        raise NotImplementedError

    def is_goal(self, state: int) -> bool:
        raise NotImplementedError

    def actions(self, state: int, out: IntVector) -> None:
        """Append the actions that apply in `state` to `out`."""
        raise NotImplementedError

    def result(self, state: int, action: int) -> int:
        raise NotImplementedError

    def cost(self, state: int, action: int) -> float:
        """From 0 to `costs.MAX_COST`, which also stands for anything dearer. A reward is a negative cost."""
        return 1

    def work_per_step(self) -> float:
        """About how many nanoseconds a successor takes. Searches that take turns count their work by this."""
        return 150

    def extra_work(self) -> float:
        """The work so far that `work_per_step` could not foresee."""
        return 0

    def dominance(self) -> "Dominance | None":
        """A new way to compare this space's states, if it has any."""
        return None

    def size(self) -> int:
        """How many states have an id."""
        raise NotImplementedError

    def truncate(self, size: int) -> None:
        """Forget all but the oldest `size` states. Their ids will be used again."""
        raise NotImplementedError

    def encode(self, state: Any) -> int:
        """The id of a state as users write it."""
        raise NotImplementedError

    def decode(self, state: int) -> Any:
        """A state as users see it."""
        raise NotImplementedError

    def decode_path(self, states: list[int]) -> list[Any]:
        decoded = []
        for state in states:
            budget.tick()
            decoded.append(self.decode(state))
        return decoded

    def label_path(self, states: list[int], actions: list[int]) -> tuple[list[Any], list[Any]]:
        """The actions between the states, and their costs, as users see them."""
        names, step_costs = [], []
        for step in range(len(actions)):
            budget.tick()
            name, cost = self.label(states[step], actions[step], states[step + 1])
            names.append(name)
            step_costs.append(cost)
        return names, step_costs

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        """The action that leads from `state` to `child`, and its cost, as users see them.

        Of parallel actions it may name a cheaper one, unless `result` was just asked about `state`.
        """
        raise NotImplementedError

    def compiled(self, function: Any, extras: tuple[Any, ...], floor: float) -> "Evaluator | None":
        """A user's heuristic `function(state, *extras)` as machine code, if this space can make that."""
        return None

    def edges(self, evaluator: "Evaluator") -> EdgeStack | None:
        """A way to search without giving states ids, if that is faster."""
        return None


class PackedSpace(Space):
    """A space whose states are `width` 64-bit words in a `StateStore`."""

    def __init__(self, width: int, near_bits: int = 0) -> None:
        self.store = StateStore(width, near_bits)

    def size(self) -> int:
        return self.store.size

    def truncate(self, size: int) -> None:
        self.store.truncate(size)


class Evaluator:
    """A heuristic on one space. This base class is the blind one."""

    def evaluate(self, state: int, parent: int, action: int) -> float:
        """The estimate for `state`, reached from `parent` by `action`; both are -1 if there is no path."""
        return 0.0

    def prefetch(self, states: list[int]) -> None:
        """These states are about to be evaluated, and one call for them all may be cheaper."""

    def bound(self, parent: int, action: int) -> float:
        """Quickly, an admissible estimate for the state that `action` leads to from the evaluated `parent`."""
        return 0.0

    def restart(self) -> bool:
        """The space has forgotten its states, and may have another start or goal. Returns whether this still serves.

        If not, another is built.
        """
        return False

    def prefers(self, action: int) -> bool:
        """Whether `action` looks useful in the state evaluated last."""
        return False


class SuccessorFilter:
    """Drops actions that need not be tried. It must leave a cheapest plan from every solvable state."""

    def prune(self, state: int, actions: IntVector) -> None:
        """Shorten `actions`, which holds all that apply in `state`."""
        raise NotImplementedError


class Dominance:
    """Within a group, a state dominates another if it was reached no dearer and none of its amounts is greater.

    It must then have as cheap a way on.
    """

    def group(self, state: int, amounts: FloatVector) -> int:
        """Append the state's amounts, as many as for the rest of its group. Groups get the ids 0, 1, 2..."""
        raise NotImplementedError

    def is_simulation(self) -> bool:
        """Whether a state can also copy each step of one that it dominates, and still dominate afterwards."""
        return False
