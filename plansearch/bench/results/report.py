"""What the rows of an experiment add up to."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from math import fsum, inf
from os.path import normpath
from statistics import fmean

from attrs import astuple, evolve, field, fields_dict, frozen

from plansearch.bench.results.comparing import contradiction, is_better, refuted_claim
from plansearch.bench.results.results_file import read_rows
from plansearch.bench.results.rows import Row
from plansearch.errors import InputError
from plansearch.files import FilePath, write_text
from plansearch.view.figures import load_matplotlib, save_figure
from plansearch.wording import did_you_mean


@frozen(kw_only=True)
class Summary:
    """One configuration's line of the table.

    `score` is the sum over all problems of the best value's ratio to this configuration's, 0 where it has no plan.
    A plan that a run had when a limit ended it counts there and in `gap`, but the run is not `solved`. The
    figures from `cost_ratio` on cover the problems that `Report.summaries` was asked for.
    """

    configuration: str
    runs: int
    solved: int
    optimal: int
    score: float
    unsolved: dict[str, int]  # by status
    success: float | None = None  # the mean chance of its policies, 0 for a run without one
    gap: float | None = None  # the mean over the runs that have one
    cost_ratio: float | None = None  # the mean of cost / best known cost
    expanded: int | None = None
    setup_seconds: float | None = None
    search_seconds: float | None = None


def _comparable(rows: Sequence[Row]) -> Sequence[Row]:
    """An earlier release valued a plan by its cost, unless that could not rank it. Its rivals must follow suit."""
    by_cost = {row.problem_key for row in rows if row.metric not in (None, row.value)}
    return [
        evolve(row, value=row.cost, bound=row.lower_bound, maximize=False) if row.problem_key in by_cost else row
        for row in rows
    ]


@frozen(slots=False)
class Report:
    """The `rows` of an experiment, at most one for each problem and configuration."""

    rows: Sequence[Row] = field(converter=_comparable)
    outdated: int = 0  # how many runs of a results file are left out for a later version

    @classmethod
    def read(cls, file: FilePath) -> "Report":
        """The report of a results file alone: on the latest version of each problem and each configuration."""
        rows = read_rows(file)
        # Files in two folders may share a name, and neither is a version of the other.
        problems = {(row.domain, row.problem, *map(normpath, row.inputs)): row.problem_key for row in rows}
        configurations = {(row.domain, row.configuration): row.configuration_key for row in rows}
        current = {*problems.values()}, {*configurations.values()}
        runs = {row.key: row for row in rows}
        kept = [row for row in runs.values() if row.problem_key in current[0] and row.configuration_key in current[1]]
        names = {row.configuration_key: row.configuration for row in rows}  # the last, if one was renamed
        return cls([evolve(row, configuration=names[row.configuration_key]) for row in kept], len(runs) - len(kept))

    @cached_property
    def configurations(self) -> dict[str, list[Row]]:
        """The rows by the name of their configuration."""
        return grouped(self.rows, lambda row: row.configuration)

    @cached_property
    def best(self) -> dict[str, Row]:
        """The run with the best plan, by `problem_key`."""
        best: dict[str, Row] = {}
        for row in self.rows:
            if row.has_plan and (row.problem_key not in best or is_better(row, best[row.problem_key])):
                best[row.problem_key] = row
        return best

    @cached_property
    def solved(self) -> set[str]:
        """The keys of the problems that any configuration solved."""
        return {row.problem_key for row in self.rows if row.solved}

    @cached_property
    def common(self) -> set[str]:
        """The keys of the problems solved by every configuration that solved any. Only there do totals compare."""
        solved = [{row.problem_key for row in rows if row.solved} for rows in self.configurations.values()]
        return self.solved.intersection(*filter(None, solved))

    def cost_ratio(self, row: Row) -> float | None:
        """By what factor a run's plan is worse than the best known. There is none across 0, so that gives inf."""
        if not row.has_plan:
            return None
        own, best = row.loss, self.best[row.problem_key].loss
        return 1.0 if own <= best else own / best if best > 0 else best / own if own < 0 else inf

    def score(self, row: Row) -> float:
        """From 0 to 1. A policy that fails more often than the best loses in proportion, and gains nothing by that."""
        if (ratio := self.cost_ratio(row)) is None:
            return 0
        best = self.best[row.problem_key]
        share = row.success / best.success if row.success and best.success else 1
        return min(share, 1) / ratio

    def summaries(self, *, common: bool = True) -> list[Summary]:
        """One for each configuration. The totals cover the `common` problems, or else all that it solved itself."""
        covered = self.common if common else self.solved
        return [self._summarise(name, rows, covered) for name, rows in self.configurations.items()]

    def ranking(self) -> list[Summary]:
        """The summaries of what each solved itself: the highest score first, and then the fewest expansions."""
        summaries = self.summaries(common=False)
        return sorted(summaries, key=lambda each: (-round(each.score, 9), each.expanded or 0, each.configuration))

    def disagreements(self) -> list[str]:
        """A sentence for each claim of "optimal", "unsolvable" or a bound that another run's plan refutes.

        There is one too for each run that contradicts the optimal cost that its problem's file states.
        """
        refuted = [
            f"{row.problem}: {row.configuration} {claim}, but {best.configuration} found "
            + f"a {'policy' if best.is_policy else 'plan'} of {best.worth}"
            + (" and calls it optimal." if best.optimal else ".")
            for row in self.rows
            if (best := self.best.get(row.problem_key)) and (claim := refuted_claim(row, best))
        ]
        return refuted + [
            f"{row.problem}: {row.configuration} {claim}, but the file gives the optimal cost as {row.stated_cost}."
            for row in self.rows
            if row.stated_cost and (claim := contradiction(row, Decimal(row.stated_cost)))
        ]

    def write_csv(self, file: FilePath) -> None:
        """Write the rows for a spreadsheet, with the cost and the value of the best known plan for each problem."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow([*fields_dict(Row), "best_cost", "best_value"])
        for row in self.rows:
            best = self.best.get(row.problem_key)
            writer.writerow(map(_cell, [*astuple(row), best and best.cost, best and best.value]))
        write_text(file, text.getvalue())

    def plot(self, file: FilePath) -> None:
        """Draw how many problems each configuration solves within a time, and within a number of expansions."""
        load_matplotlib()
        from plansearch.bench.results import plots

        save_figure(plots.coverage(self.configurations), file, bbox_inches="tight")

    def plot_versus(self, first: str, second: str, file: FilePath) -> None:
        """Draw one configuration against another, with a point for each problem."""
        load_matplotlib()
        from plansearch.bench.results import plots

        pair = [self.configurations[look_up(name, list(self.configurations))] for name in (first, second)]
        save_figure(plots.versus(*pair), file, bbox_inches="tight")

    def _summarise(self, name: str, rows: list[Row], covered: Container[str]) -> Summary:
        counted = [row for row in rows if row.solved and row.problem_key in covered]
        return Summary(
            configuration=name,
            runs=len(rows),
            solved=sum(row.solved for row in rows),
            optimal=sum(row.optimal for row in rows),
            score=fsum(map(self.score, rows)),
            unsolved=dict(Counter(row.status for row in rows if not row.solved)),
            success=fmean(row.success or 0 for row in rows) if any(row.success is not None for row in rows) else None,
            gap=fmean(gaps) if (gaps := [row.gap for row in rows if row.gap is not None]) else None,
            cost_ratio=fmean(self.cost_ratio(row) or 0 for row in counted) if counted else None,
            expanded=sum(row.expanded or 0 for row in counted) if counted else None,
            setup_seconds=sum(row.setup_seconds or 0 for row in counted) if counted else None,
            search_seconds=sum(row.search_seconds or 0 for row in counted) if counted else None,
        )


def grouped(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def look_up(name: str, names: Sequence[str]) -> str:
    """The one of the configurations' `names` that a user means."""
    spelt = " ".join("a*" if word == "astar" else word for word in name.lower().split())
    if matches := [each for each in names if each == name] or [each for each in names if each.lower() == spelt]:
        return matches[0]
    raise InputError(f"no configuration is called {name} (there are {', '.join(names)}){did_you_mean(name, names)}")


def _cell(value: object) -> object:
    """A spreadsheet would take some texts for formulas; an apostrophe keeps them text."""
    if isinstance(value, list | tuple | dict):
        return json.dumps(value)
    if isinstance(value, str):
        text = value.encode(errors="backslashreplace").decode()  # a file's name need not be UTF-8
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
    return value
