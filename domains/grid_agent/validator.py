"""A second statement of the rules, in plain Python."""

from collections.abc import Sequence
from math import hypot

from plansearch.errors import InputError, InvalidPlan
from plansearch.wording import brief, did_you_mean

from .model import ACTIONS, HEADINGS, STEPS, Floor


def replay(floor: Floor, headings: int, turn_cost: float, actions: Sequence[str]) -> float:
    """The cost of a plan. Raises `InvalidPlan` unless it is legal and ends at the goal."""
    (x, y), heading = floor.start, HEADINGS.index(floor.facing)
    total: float = 0
    for step, text in enumerate(actions, 1):
        action = " ".join(text.partition(";")[0].lower().strip("() \t").replace("-", " ").split())
        if action not in ACTIONS:
            raise InputError(f"step {step} is {brief(text)}, not {', '.join(ACTIONS)}{did_you_mean(action, ACTIONS)}")
        if action != "walk":
            heading = (heading + (8 if action == "rotate right" else -8) // headings) % 8
            total += turn_cost
            continue
        dx, dy = STEPS[heading]
        for tile in ((x + dx, y + dy), (x + dx, y), (x, y + dy)):
            if obstacle := _obstacle(floor, *tile):
                raise InvalidPlan(f"step {step}, walk {HEADINGS[heading]} from {(x, y)}: {tile} is {obstacle}")
        x, y = x + dx, y + dy
        total += floor.rows[y][x] * (hypot(dx, dy) if dx and dy else 1)
    if (x, y) != floor.goal:
        raise InvalidPlan(f"the agent ends at {(x, y)}, not at the goal {floor.goal}")
    if floor.goal_facing not in (None, HEADINGS[heading]):
        raise InvalidPlan(f"the agent ends facing {HEADINGS[heading]}, not {floor.goal_facing}")
    return total


def _obstacle(floor: Floor, x: int, y: int) -> str | None:
    if not (0 <= x < floor.width and 0 <= y < floor.height):
        return "off the map"
    return None if floor.rows[y][x] else "blocked"
