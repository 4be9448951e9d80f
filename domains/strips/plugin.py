"""Classical planning on the command line."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from plansearch.files import naming, read_text, write_text
from plansearch.plugins import Finding, Found, Option
from plansearch.problems.heuristics import Heuristic
from plansearch.strategies import Method

from .domain import Progression, Regression, TaskDomain
from .fast.strategy import FAST
from .heuristics import PROGRESSION
from .pddl.finding import find, is_pddl, kinds_defined
from .pddl.lifted import LiftedProblem
from .pddl.reader import read_domain, read_task
from .reader import load, read
from .task.ground import Task
from .validator.sequential import replay
from .validator.steps import split_plan

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

DIRECTIONS: dict[str, Callable[[Task], TaskDomain]] = {"progression": Progression, "regression": Regression}


@frozen
class LiftedReferee:
    """Validates plans without grounding."""

    problem: LiftedProblem

    def split_plan(self, text: str) -> list[str]:
        return split_plan(text, self.problem.domain.actions_by_name())

    def validate(self, actions: Sequence[str]) -> float:
        return replay(self.problem, actions).cost

    def appraise(self, actions: Sequence[str]) -> dict[str, Any]:
        outcome = replay(self.problem, actions)
        return {"cost": outcome.cost, "metric": outcome.metric, "notes": list(self.problem.notes)}


class StripsPlugin:
    summary = "classical planning, from PDDL"
    inputs = ("DOMAIN.pddl", "PROBLEM.pddl")
    suffixes = (".pddl",)
    options = (
        Option("direction", "Search from the initial state (the default) or from the goal.", choices=tuple(DIRECTIONS)),
    )
    default_strategy = None
    heavy_imports = ("networkx",)

    @property
    def heuristics(self) -> list[Heuristic]:
        from .heuristics.numeric import DISTANCE

        return [*PROGRESSION, evolve(DISTANCE, summary=f"with numbers only: {DISTANCE.summary}")]

    @property
    def strategies(self) -> list[Method]:
        from .numeric.fast.strategy import LOOKAHEAD
        from .numeric.improving import IMPROVING
        from .temporal.strategy import BEST_PLAN, FIRST_PLAN

        return [FAST.strategy, LOOKAHEAD, IMPROVING.strategy, FIRST_PLAN, BEST_PLAN]

    def load(self, domain: str, problem: str | None = None, direction: str = "progression") -> TaskDomain:
        task = load(domain, problem)
        with naming(domain):
            return DIRECTIONS[direction](task)

    def referee(self, domain: str, problem: str | None = None, direction: str = "progression") -> LiftedReferee:
        return LiftedReferee(read(domain, problem))

    def examples(self, direction: str = "progression") -> "SearchStrategy[TaskDomain]":
        from .testing import starts_at_goal, tasks

        return (
            tasks(adl=direction == "progression")
            .filter(lambda task: not starts_at_goal(task))
            .map(DIRECTIONS[direction])
        )

    def save(self, domain: TaskDomain, folder: Path) -> list[str]:
        from .pddl.writer import domain_text, problem_text

        problem = domain.task.problem
        assert problem is not None
        write_text(folder / "domain.pddl", domain_text(problem.domain))
        write_text(folder / "problem.pddl", problem_text(problem))
        options = ["--direction", "regression"] if isinstance(domain, Regression) else []
        return [str(folder / "domain.pddl"), str(folder / "problem.pddl"), *options]

    def lint(self, domain: str, problem: str | None = None) -> list[Finding]:
        from .linting import lint

        text = read_text(domain)
        if problem is None and "problem" not in kinds_defined(text):
            return lint(read_domain(text, domain))
        lifted = read_task(text, read_text(problem) if problem else text, domain, problem or domain)
        return lint(lifted.domain, lifted)

    def recognizes(self, file: str) -> bool:
        return is_pddl(Path(file))

    def find(self, word: str) -> Iterator[Found]:
        return find(word)


PLUGIN = StripsPlugin()
