"""The grid agent as a domain."""

from collections.abc import Sequence

from plansearch.engine import costs
from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.packed import PackedDomain
from plansearch.problems.rules import Preserve
from plansearch.scene import Scene, Tiles
from plansearch.strategies import Setup, weighted_a_star
from plansearch.wording import brief

from .heuristics import DEFAULT, HEURISTICS
from .model import HEADINGS, STEPS, Floor, Point, State
from .space import FloorSpace
from .validator import replay

MAX_TURN_COST = 1_000_000
SHADES = ("#eef5fb", "#d8e9f7", "#bcdaf1", "#9bc8e8", "#7db4dd", "#629fd0", "#4a88c0", "#3671ad")
PALETTE = (
    ("blocked", "#30343a"),
    ("floor", "#ffffff"),
    *(("puddle" if cost == 5 else f"cost {cost}", shade) for cost, shade in enumerate(SHADES, 2)),
)


class GridAgent(PackedDomain[State, str]):
    """A robot that can walk one tile ahead or rotate, with 4 or 8 headings.

    A state is `(x, y, heading)`, and an action "walk", "rotate left" or "rotate right".
    """

    heuristics: Sequence[Heuristic] = HEURISTICS
    default_heuristic = DEFAULT
    fixed = ("floor", "headings", "turn_cost")
    # Ranking by h alone would wade through puddles. Reopening would cost more than it gains.
    fast = Setup(weighted_a_star(2, reopen=False), [DEFAULT])

    def __init__(self, floor: Floor, headings: int = 4, turn_cost: float = 1) -> None:
        if not isinstance(floor, Floor):
            raise InputError(f"GridAgent takes load(file) or Floor(rows, start, goal), not {brief(floor)}")
        if headings not in (4, 8):
            raise InputError(f"the agent has 4 or 8 headings, not {brief(headings)}")
        if not 0 <= turn_cost <= MAX_TURN_COST:
            raise InputError(f"a turn costs from 0 to {MAX_TURN_COST}, not {turn_cost}")
        for facing in (floor.facing, floor.goal_facing):
            if headings == 4 and facing in HEADINGS[1::2]:
                raise InputError(f"facing {facing} needs --headings 8")
        self.floor, self.headings, self.turn_cost = floor, int(headings), costs.tidy(float(turn_cost))

    def space(self, preserve: Preserve, earlier: Space | None = None) -> FloorSpace:
        """The rules, compiled."""
        return FloorSpace(self.floor, self.headings, self.turn_cost)

    def validate(self, actions: Sequence[str]) -> float:
        """The cost of a legal plan. Raises `InvalidPlan` at the first action that fails."""
        return replay(self.floor, self.headings, self.turn_cost, actions)

    def describe(self, state: State) -> str:
        """A state in words."""
        return f"{state[:2]} facing {state[2]}"

    def position(self, state: State) -> Point:
        """The agent's tile."""
        return state[:2]

    def scene(self) -> Scene:
        """The tiles, shaded by cost; a plan shows its headings."""
        return Scene(
            lower=(-0.5, -0.5),
            upper=(self.floor.width - 0.5, self.floor.height - 0.5),
            start=self.floor.start,
            goal=self.floor.goal,
            tiles=Tiles(self.floor.rows, PALETTE),
            y_down=True,
            heading=lambda state: STEPS[HEADINGS.index(state[2])],
        )
