"""The grid agent on the command line."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plansearch.engine.costs import tidy
from plansearch.errors import InputError
from plansearch.files import write_text
from plansearch.plugins import Found, Option

from .domain import GridAgent
from .generator import generate
from .heuristics import HEURISTICS
from .images import RASTERS
from .model import Point, heading
from .occupancy import YAML, image_of
from .reader import dumps, load, read_map, scenarios

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

PUBLISHED_RULES = {"headings": "8", "turn-cost": "0"}


def _read_point(text: str) -> tuple[float, float]:
    """A tile, or a point in metres."""
    try:
        x, y = (tidy(float(part)) for part in text.strip("()[] ").split(","))
    except ValueError:
        raise ValueError("two numbers with a comma between") from None
    return x, y


def _write_point(point: Point) -> str:
    return f"{point[0]},{point[1]}"


class GridPlugin:
    summary = "a robot that walks and rotates on a tiled floor"
    inputs = ("MAP",)
    suffixes = (".map", ".scen", *YAML)
    options = (
        Option("start", "The agent's tile, instead of the map's mark. On a ROS map, metres.", "X,Y", _read_point),
        Option(
            "goal",
            "A goal tile, instead of the map's marks; repeat it for several.",
            "X,Y",
            _read_point,
            repeatable=True,
        ),
        Option("facing", "The agent's heading (default: its mark, or north).", "HEADING", heading),
        Option("goal-facing", "The heading to end with (default: any).", "HEADING", heading),
        Option("headings", "8 allows diagonal walks (default 4).", parse=int, choices=("4", "8")),
        Option("turn-cost", "What a rotation costs (default 1).", "COST", float),
        Option("slip", "The chance that a walk goes to one side; the answer is then a policy.", "P", float),
        Option("radius", "On a ROS map, how far to keep from occupied cells (default 0).", "METRES", float),
        Option("unknown", "On a ROS map, what an unknown cell costs (default: blocked).", "COST", float),
    )
    generator_options = (
        Option("size", "Tiles a side (default 32).", "N", int),
        Option("blocked", "The share of blocked tiles (default 0.2).", "SHARE", float),
        Option("puddles", "The share of puddles (default 0.1).", "SHARE", float),
    )
    heuristics = HEURISTICS

    def load(self, file: str, headings: int = 4, turn_cost: float = 1, slip: float = 0, **places: Any) -> GridAgent:
        return GridAgent(load(file, **places), headings, turn_cost, slip)

    def preload(self, file: str, **_: Any) -> None:
        if Path(file).suffix.lower() not in (*RASTERS, *YAML):
            read_map(file).rows.cost_range  # noqa: B018 (it is cached with the rows)

    def companions(self, file: str) -> list[Path]:
        return [image_of(file)] if Path(file).suffix.lower() in YAML else []

    def generate(self, seed: int, **options: Any) -> str:
        return dumps(generate(seed, **options))

    def examples(
        self, headings: int | None = None, turn_cost: float | None = None, slip: float = 0, **places: Any
    ) -> "SearchStrategy[GridAgent]":
        from .testing import agents

        if places:
            raise InputError(f"--{min(places).replace('_', '-')} needs a map; generated ones have their own ends")
        return agents(headings, turn_cost, slip).filter(lambda agent: agent.floor.start != agent.floor.goal)

    def save(self, domain: GridAgent, folder: Path) -> list[str]:
        floor = domain.floor
        write_text(folder / "floor.txt", dumps(floor))
        words = [str(folder / "floor.txt"), "--start", _write_point(floor.start)]
        words += [word for goal in floor.goals for word in ("--goal", _write_point(goal))]
        words += ["--facing", floor.facing, "--headings", str(domain.headings), "--turn-cost", str(domain.turn_cost)]
        words += ["--slip", str(domain.slip)] if domain.slip else []
        return words + (["--goal-facing", floor.goal_facing] if floor.goal_facing else [])

    def find(self, word: str) -> Iterator[Found]:
        if Path(word).is_dir():
            for path in sorted(Path(word).rglob("*")):
                if path.suffix.lower() in (".txt", ".scen"):
                    yield from self.find(str(path))
        elif word.lower().endswith(".scen"):
            for scenario in scenarios(word):
                start, goal = _write_point(scenario.start), _write_point(scenario.goal)
                name = f"{scenario.map_file.stem} {start} to {goal}"
                inputs, ends = (str(scenario.map_file),), {"start": start, "goal": goal}
                yield Found(name, inputs, ends, optimal_cost=scenario.length, cost_options=PUBLISHED_RULES)
        else:
            yield Found(Path(word).stem, (word,))


PLUGIN = GridPlugin()
