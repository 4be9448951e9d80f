"""The grid agent as a domain."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import hypot, inf
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

from attrs import evolve

from plansearch.engine import costs
from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.problems.graphs.goal_tests import ToGoalTest, without_test
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.packed import PackedDomain
from plansearch.problems.rules import Ends, Preserve, Rules
from plansearch.problems.uncertain import MayBeUncertain
from plansearch.result import Result, Stats
from plansearch.scene import Scene
from plansearch.strategies import Setup, weighted_a_star
from plansearch.strategies.improvers import restarting
from plansearch.wording import brief

from .heuristics import DEFAULT, FROM_START, HEURISTICS, SLIPPERY_HEURISTICS, WALKS
from .heuristics.route import FollowRoute
from .model import ACTIONS, HEADINGS, STEPS, Floor, Point, State
from .picture import scene_of
from .rasters import ZERO_IS_BLOCKED
from .routes import waypoints
from .space import BackwardFloorSpace, FloorSpace
from .validator import outcomes_of, replay

if TYPE_CHECKING:
    from plansearch.engine.choices import Choices

MAX_TURN_COST = 1_000_000


class GridAgent(MayBeUncertain, PackedDomain[State, str]):
    """A robot that can walk one tile ahead or rotate, with 4 or 8 headings.

    A state is `(x, y, heading)`, and an action "walk", "rotate left" or "rotate right". With a chance of
    `slip`, a walk goes to one side instead, and the agent needs a `policy`.
    """

    floor: Floor
    headings: int
    turn_cost: float
    slip: float
    fixed = ("floor", "headings", "turn_cost", "slip")
    heuristic_to_start = FROM_START
    # Ranking by h alone would wade through puddles. Reopening would cost more than it gains.
    fast = Setup(weighted_a_star(2, reopen=False), [DEFAULT], improvers=[restarting])
    opening = 10  # each seeker sweeps the map again
    _follows_route = False
    _has_goal_test = False  # in place of the floor's goals
    _first_floor: Floor | None = None  # before any update

    def __init__(self, floor: Floor, headings: int = 4, turn_cost: float = 1, slip: float = 0) -> None:
        if not isinstance(floor, Floor):
            raise InputError(f"GridAgent takes load(file) or Floor(rows, start, goal), not {brief(floor)}")
        if headings not in (4, 8):
            raise InputError(f"the agent has 4 or 8 headings, not {brief(headings)}")
        if not 0 <= turn_cost <= MAX_TURN_COST:
            raise InputError(f"a turn costs from 0 to {MAX_TURN_COST}, not {turn_cost}")
        if not (isinstance(slip, Real) and 0 <= float(slip) <= 1):
            raise InputError(f"the chance of a slip is from 0 to 1, not {brief(slip)}")
        _check_facings(floor, headings)
        self.floor, self.headings, self.turn_cost = floor, int(headings), costs.tidy(float(turn_cost))
        self.slip = float(slip)

    @cached_property
    def heuristics(self) -> Sequence[Heuristic]:
        """Those that can be asked for by name."""
        return SLIPPERY_HEURISTICS if self.slip else HEURISTICS

    @cached_property
    def default_heuristic(self) -> Heuristic:
        """`route`, or on a slippery floor `walks`."""
        return WALKS if self.slip else DEFAULT

    @property
    def refusals(self) -> dict[str, str]:
        """Why a heuristic is not on offer."""
        return dict.fromkeys(("route", "turns") if self.slip else (), "a slip may save a turn that it counts")

    @property
    def is_uncertain(self) -> bool:
        """Whether the floor is slippery."""
        return self.slip > 0

    @property
    def unlisted_actions(self) -> Sequence[str]:
        """A printed plan leaves out free turns, as each walk shows its heading."""
        return () if self.turn_cost else ACTIONS[1:]

    @property
    def notes(self) -> Sequence[str]:
        """On how the map was read. Among floats, a 0 may well be meant as free of cost."""
        rows, frame = self.floor.rows, self.floor.frame
        on_zeros = (f"{ZERO_IS_BLOCKED}.",) if rows.had_zeros and rows.had_floats else ()
        return on_zeros if frame is None else frame.notes + on_zeros

    def space(self, preserve: Preserve, earlier: Space | None = None) -> FloorSpace:
        """The rules, compiled."""
        if self._first_floor is not None:
            self.floor.check_ends()
        if isinstance(earlier := without_test(earlier), FloorSpace) and earlier.take_tiles(self.floor):
            earlier.set_ends(self.floor)
            return earlier
        return FloorSpace(self.floor, self.headings, self.turn_cost)

    def choices(self) -> "Choices":
        """The rules of the slippery floor, compiled."""
        from .slips import SlipperyChoices

        return SlipperyChoices(self.space(Preserve.STATES), self.slip)

    def actions(self, state: State) -> list[str]:
        """The actions that apply."""
        return list(ACTIONS if self._outcomes(state, "walk") else ACTIONS[1:])

    def outcomes(self, state: State, action: str) -> Iterator[tuple[float, State, float]]:
        """Yield `(probability, next_state, cost)`."""
        if not (outcomes := self._outcomes(state, action)):
            raise InputError(f"the action {action} does not apply in the state {brief(state)}")
        return iter(outcomes)

    def with_ends(self, start: Any, goal: Any) -> Rules:
        """`start` is a state, or a tile if the heading stays. `goal` is a tile, a list of tiles, or a test."""
        if callable(goal):
            stand_in = self.with_ends(start, self._stand_in_goal(start))
            vars(stand_in)["_has_goal_test"] = True
            return ToGoalTest(stand_in, goal)
        floor = self.floor.with_ends(start, goal)
        _check_facings(floor, self.headings)
        other = self._copy(floor=floor, _has_goal_test=False)
        if start is not None:  # a subclass's own estimate is from the old start
            vars(other)["heuristic_to_start"] = FROM_START
        return other

    def updated(self, changes: Mapping[Point, float]) -> Rules:
        """A user's estimates hold for as long as no tile is cheaper than it was at first."""
        first = self._first_floor or self.floor
        other = self._copy(floor=self.floor.with_costs(changes), _first_floor=first)
        for (x, y), cost in changes.items():
            if cost not in (first.rows.wall, inf) and not (first.is_free(x, y) and cost >= first.rows[y][x]):
                vars(other).update(ends=Ends(has_new_target=True), heuristic_to_start=FROM_START)
        return other

    def for_many_queries(self) -> Rules:
        """A single search keeps all actions, so that its counts can be compared with those of other heuristics."""
        return self._copy(_follows_route=self.turn_cost == 0)

    def successor_filter(self, space: FloorSpace) -> FollowRoute | None:
        return FollowRoute(space) if self._follows_route else None

    def backward_space(self, space: FloorSpace) -> BackwardFloorSpace:
        return BackwardFloorSpace(space)

    def goal_states(self) -> list[State]:
        """Each goal tile, with each heading that will do."""
        facing = self.floor.goal_facing
        headings = [facing] if facing else HEADINGS[:: 8 // self.headings]
        return [(x, y, heading) for x, y in self.floor.goals for heading in headings]

    def predecessors(self, state: State) -> Iterator[tuple[str, State, float]]:
        """Yield `(action, previous_state, cost)`."""
        x, y, name = state
        heading, turn = HEADINGS.index(name), 8 // self.headings
        # A walk can be retraced, so one leads here if the agent, turned about, can walk away.
        for action, (back_x, back_y, _), _ in self.successors((x, y, HEADINGS[heading - 4])):
            if action == "walk":
                yield action, (back_x, back_y, name), costs.tidy(self.floor.rows[y][x] * hypot(*STEPS[heading]))
        yield "rotate left", (x, y, HEADINGS[(heading + turn) % 8]), self.turn_cost
        yield "rotate right", (x, y, HEADINGS[heading - turn]), self.turn_cost

    def validate(self, actions: Sequence[str]) -> float:
        """The cost of a legal plan. Raises `InvalidPlan` at the first action that fails."""
        return replay(self.floor, self.headings, self.turn_cost, actions)

    def explain(self, proof: Stats) -> Iterator[str]:
        """The agent can always turn, so only the tiles can be in its way."""
        floor = self.floor
        goals = f"The goal {floor.place(floor.goal)} is" if len(floor.goals) == 1 else "Every goal is"
        in_water = floor.is_water(*floor.start)
        if all(floor.is_water(*goal) != in_water for goal in floor.goals):
            there, here = ("on land", "in water") if in_water else ("in water", "on land")
            yield f"{goals} {there}, but the agent is {here}, and no walk leads from the one to the other."
        else:
            yield f"{goals} walled off from the start {floor.place(floor.start)}."

    def describe(self, state: State) -> str:
        """A state in words."""
        return f"{self.floor.place(state[:2])} facing {state[2]}"

    def position(self, state: State) -> Point:
        """The agent's tile."""
        return state[:2]

    def fields_for_json(self, result: Result[State, str]) -> dict[str, Any]:
        """The waypoints. On a ROS map, these and the path are in metres."""
        path = None if result.states is None else list(map(self.position, result.states))
        tiles = {"path": path, "waypoints": waypoints(result)}
        place = self.floor.metres if self.floor.frame else tuple
        return {name: each and [list(place(tile)) for tile in each] for name, each in tiles.items()}

    def scene(self) -> Scene:
        """The tiles, shaded by cost; a plan shows its headings."""
        scene = scene_of(self.floor)
        return evolve(scene, goal=None) if self._has_goal_test else scene

    def _outcomes(self, state: State, action: str) -> list[tuple[float, State, float]]:
        return outcomes_of(self.floor, self.headings, self.turn_cost, self.slip, state, action)

    def _stand_in_goal(self, start: Any) -> Any:
        """A goal test needs none of the floor's own goals, so it does no harm if an update has blocked one."""
        if all(self.floor.is_free(*goal) for goal in self.floor.goals):
            return None
        return self.floor.start if start is None else tuple(start)[:2]

    def _copy(self, **changes: Any) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), **changes)
        vars(other).pop("_public_space", None)  # which has the old ends
        return other


def _check_facings(floor: Floor, headings: int) -> None:
    for facing in (floor.facing, floor.goal_facing):
        if headings == 4 and facing in HEADINGS[1::2]:
            raise InputError(f"facing {facing} needs --headings 8")
