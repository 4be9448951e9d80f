"""What `policy` gives back."""

from collections.abc import Iterator, Mapping, Sequence
from math import fsum, inf
from random import Random
from typing import Any, NamedTuple, TypeVar

from attrs import asdict, field, frozen

from plansearch.errors import InputError
from plansearch.files import FilePath
from plansearch.policies.dynamics import NO_ACTION, Dynamics
from plansearch.policies.walk import Walk
from plansearch.protocols import Action, State
from plansearch.result import Result, Stats, Status, gap_between
from plansearch.scene import describe
from plansearch.view.terminal.text import stopped

Entry = TypeVar("Entry")
NOTHING = 2.0**-60  # a discount after which no step adds to a total


class Worths(NamedTuple):
    """Of each state that a policy can reach, by its place."""

    places: Mapping[Any, int] = {}
    success: Sequence[float] = ()
    cost: Sequence[float] = ()


@frozen(eq=False, repr=False, kw_only=True)
class Policy(Mapping[State, Action]):
    """A read-only mapping from state to action, for each non-goal state that it can reach and that still has a chance.

    `success` is its chance to reach a goal, and `value` the expected total of the runs that do; with a discount, the
    expected discounted total of all runs. Without a policy it is false, and its `value` is None. No policy has a higher
    chance than `success_bound`, and the best one has no better value than `bound`. `optimal` is true only when the
    figures are proved to be within a relative 1e-6 of those bounds.
    """

    status: Status
    stats: Stats
    strategy: str
    success: float = 0.0
    value: float | None = None
    success_bound: float = 1.0
    bound: float | None = None
    optimal: bool = False
    heuristic: str | None = None
    notes: tuple[str, ...] = ()
    maximize: bool = False
    domain: Any = None
    start: Any = None
    _actions: Mapping[State, Action] = field(factory=dict)
    _worths: Worths = field(factory=Worths)

    def __getitem__(self, state: State) -> Action:
        return _entry(self._actions, state)

    def __iter__(self) -> Iterator[State]:
        return iter(self._actions)

    def __len__(self) -> int:
        return len(self._actions)

    def __bool__(self) -> bool:
        return self.value is not None or len(self) > 0

    def __repr__(self) -> str:
        figures = f"success={self.success}, value={self.value}, optimal={self.optimal}"
        return f"Policy(status={str(self.status)!r}, {figures}, states={len(self)})"

    @property
    def gap(self) -> float | None:
        """How far `value` is from `bound`, as a share of the larger. None without both."""
        return gap_between(self.value, self.bound)

    @property
    def method(self) -> str:
        """The strategy and the heuristic in words."""
        return f"{self.strategy} with {self.heuristic}" if self.heuristic else self.strategy

    def value_of(self, state: State) -> float:
        """`value` from a state that the policy can reach: 0 at a goal, and infinitely bad where no chance is left."""
        return tidy((-1 if self.maximize else 1) * self._worths.cost[_entry(self._worths.places, state)])

    def success_of(self, state: State) -> float:
        """`success` from a state that the policy can reach."""
        return tidy_chance(self._worths.success[_entry(self._worths.places, state)])

    def chances(self, state: State) -> dict[State, float]:
        """The states to which the policy's action may lead from `state`, with their chances. Empty if it has none."""
        chances: dict[State, float] = {}
        if (action := self._dynamics.chosen(self, state) if state in self else NO_ACTION) is not NO_ACTION:
            for chance, child, _ in self._dynamics.outcomes(state, action):
                chances[child] = chances.get(child, 0.0) + chance
        return chances

    def run(self, seed: int | None = None, max_steps: int = 100_000) -> Result[State, Action]:
        """One simulated run. Its status is `solved` if it reaches a goal; else `incomplete`, and a note says why."""
        dynamics, random = self._dynamics, Random(seed)
        states, actions, costs = [self.start], list[Any](), list[float]()
        ending = "ended with no way to a goal"
        while not (has_won := dynamics.is_goal(state := states[-1])):
            weight = dynamics.discount ** len(actions)
            if len(actions) == max_steps or (weight < NOTHING and self._is_hopeless(state)):
                ending = f"was cut off after {len(actions):,} steps"
                break
            if (action := dynamics.chosen(self, state)) is NO_ACTION:
                break
            outcomes = dynamics.outcomes(state, action)
            [(_, child, cost)] = random.choices(outcomes, [chance for chance, _, _ in outcomes])
            costs.append(weight * cost)
            actions.append(action)
            states.append(child)
        notes = () if has_won else (f"The run {ending}: {describe(self.domain, state)}.",)
        total = fsum(costs)
        total = int(total) if total % 1 == 0 else total
        status, stats = Status.SOLVED if has_won else Status.INCOMPLETE, Stats(0, 0, 0, 0, 0, 0.0, 0.0, 0.0)
        figures: dict[str, Any] = {"value": dynamics.sign * total, "maximize": self.maximize}
        return Result(status, total, actions, states, False, None, stats, "a run", None, notes, self.domain, **figures)

    def save(self, file: FilePath) -> None:
        """Write a file that `load_policy` reads back."""
        from plansearch.policies.files import write_policy

        write_policy(file, self, self._worths.places)

    def verdict(self) -> str:
        """One line: how the search ended and what it proved."""
        bound = "" if self.optimal or not self.bound else f" The best value is no better than {self.bound:.8g}."
        if self.status is Status.UNSOLVABLE:
            return "Unsolvable: no policy can reach a goal."
        ending = self.status.capitalize() if self.status in (Status.SOLVED, Status.INCOMPLETE) else stopped(self.status)
        if self.value is None:
            return f"{ending}, with {'part of a' if self else 'no'} policy.{bound}"
        ending += "" if self.status is Status.SOLVED else ", with a policy"
        claim = "optimal" if self.optimal else "not proved optimal"
        return f"{ending}: {worth(self.success, self.value)}, {claim}.{bound}"

    def to_json(self) -> dict[str, Any]:
        """The object that `solve --json` prints."""
        names = "success", "value", "success_bound", "bound", "gap", "optimal", "maximize", "strategy", "heuristic"
        figures = {name: getattr(self, name) for name in names}
        rest = {"states": len(self), "notes": list(self.notes), "stats": asdict(self.stats)}
        return {"status": str(self.status), **figures, **rest}

    def _is_hopeless(self, state: State) -> bool:
        return state in self._worths.places and not self.success_of(state)

    @property
    def _dynamics(self) -> Dynamics:
        if self.domain is None:
            raise InputError("to run a saved policy, pass its domain too: load_policy(file, domain)")
        return Dynamics(self.domain)

    def _repr_png_(self) -> bytes | None:
        """Its picture, for a notebook."""
        from plansearch.view.drawing import notebook_picture

        return notebook_picture(self)


def _entry(entries: Mapping[Any, Entry], state: Any) -> Entry:
    try:
        return entries[state]
    except KeyError as error:
        error.add_note("A policy has only the states that it can reach and acts in. For another, ask with start=.")
        raise


def parts_of(walk: Walk) -> dict[str, Any]:
    """The fields of the policy that was evaluated."""
    dynamics, entries = walk.dynamics, zip(walk.states, walk.actions, walk.cost, strict=True)
    return {
        "maximize": dynamics.sign < 0,
        "domain": dynamics.domain,
        "start": dynamics.start,
        "success": tidy_chance(walk.success[0]),
        "value": tidy(dynamics.sign * walk.cost[0]) if walk.cost[0] < inf else None,
        "actions": {state: action for state, action, cost in entries if action is not NO_ACTION and cost < inf},
        "worths": Worths(walk.places, walk.success, walk.cost),
    }


def worth(success: float, value: float) -> str:
    """A policy's figures in words. A value without any success is a discounted one, which needs no goal."""
    chance = repr(success) if 1 - 1e-8 < success < 1 else f"{success:.8g}"
    return f"success {chance}, value {value:.8g}" if success else f"value {value:.8g}"


def tidy(number: float) -> float:
    """Without the last digits, which are rounding: 8.0 for 7.999999999999998."""
    return 0.0 + (number if number % 1 == 0 else float(f"{number:.13g}"))


def tidy_chance(chance: float) -> float:
    """Only a chance that is 1 becomes 1."""
    return chance if tidy(chance) == 1 else tidy(chance)
