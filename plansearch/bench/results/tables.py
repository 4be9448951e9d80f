"""A report in tables and sentences."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from plansearch.bench.results.report import Report, Summary, grouped
from plansearch.bench.results.rows import SETTINGS, Row
from plansearch.files import FilePath
from plansearch.result import Status
from plansearch.view.tables import Table, write_tables
from plansearch.view.terminal.text import percent
from plansearch.wording import number, plain

WORDS = ("problem", "configuration", "status", "unsolved")  # the other columns hold figures
CUT_SHORT = (Status.TIME_LIMIT, Status.MEMORY_LIMIT, Status.INCOMPLETE)
Line = dict[str, str]  # cells by their headings
MAX_FAILURES_SHOWN = 10  # and beyond those, the first of each configuration


def print_report(report: Report, *, each_run: bool = False) -> None:
    """Print the tables, and then all that deserves a look."""
    for table in _tables(report, each_run=each_run):
        print(table.text(), end="\n\n")
    for line in [*_remarks(report), *_failures(report.rows), *(f"DISAGREE {each}" for each in report.disagreements())]:
        print(plain(line))


def write_table(report: Report, file: FilePath, *, each_run: bool = False) -> None:
    """Write the tables that `bench` prints as Markdown (.md) or LaTeX (.tex)."""
    write_tables(file, list(_tables(report, each_run=each_run)))


def _tables(report: Report, *, each_run: bool) -> Iterator[Table]:
    rows, ranking = report.rows, report.ranking()
    has = {"success": any(row.success is not None for row in rows)}
    if each_run:
        yield _table([_run_line(row, report) for row in rows], has)
    if len(folders := grouped(rows, lambda row: str(Path(*row.inputs[-1:]).parent))) > 1:
        coverage = [[folder, *_coverage(inside, report.configurations)] for folder, inside in folders.items()]
        yield Table(("solved in", *report.configurations), coverage)
    has["gap"] = any(row.gap is not None and not row.solved for row in rows)
    has["unsolved"] = not all(row.solved for row in rows)
    yield _table(list(map(_summary_line, ranking)), has)
    if report.common and _is_uneven(report):
        heading = f"on the {len(report.common)} that all these solved"
        common = {each.configuration: _figures(each, each.cost_ratio) for each in report.summaries()}
        names = [each.configuration for each in ranking if each.solved]
        yield _table([{heading: name, **common[name]} for name in names], {})


def _table(lines: Sequence[Line], has: dict[str, bool]) -> Table:
    """`has` says which of the optional columns to show."""
    headings = [name for line in lines[:1] for name in line if has.get(name, True)]
    words = [index for index, name in enumerate(headings) if index == 0 or name in WORDS]
    return Table(headings, [[line[name] for name in headings] for line in lines], words)


def _is_uneven(report: Report) -> bool:
    return len(report.common) < len(report.solved)


def _coverage(rows: Sequence[Row], configurations: Iterable[str]) -> list[str]:
    runs = Counter(row.configuration for row in rows)
    solved = Counter(row.configuration for row in rows if row.solved)
    return [f"{solved[name]}/{runs[name]}" for name in configurations]


def _run_line(row: Row, report: Report) -> Line:
    return {
        "problem": row.problem,
        "configuration": row.configuration,
        "status": "optimal" if row.optimal else row.status,
        "value": _cell(number, row.value),
        **_figures(row, report.cost_ratio(row)),
        "bound": _cell(number, row.bound),
        "gap": _cell(percent, 0 if row.optimal else row.gap),
        "success": _cell(_chance, row.success),
    }


def _summary_line(summary: Summary) -> Line:
    return {
        "configuration": summary.configuration,
        "solved": f"{summary.solved}/{summary.runs}",
        "optimal": str(summary.optimal),
        "score": f"{summary.score:.2f}",
        **_figures(summary, summary.cost_ratio),
        "success": _cell(_chance, summary.success),
        "gap": _cell(percent, summary.gap),
        "unsolved": ", ".join(f"{count} {status}" for status, count in sorted(summary.unsolved.items())),
    }


def _figures(counts: Row | Summary, cost_ratio: float | None) -> Line:
    return {
        "cost/best": _cell("{:.2f}".format, cost_ratio),
        "expanded": _cell("{:,}".format, counts.expanded),
        "set-up s": _cell("{:.3f}".format, counts.setup_seconds),
        "search s": _cell("{:.3f}".format, counts.search_seconds),
    }


def _cell(write: Callable[[float], str], value: float | None) -> str:
    return "-" if value is None else write(value)


def _chance(success: float) -> str:
    """Only a sure policy's reads as 1."""
    return "1" if success == 1 else f"{min(success, 0.9999):.4g}"


def _remarks(report: Report) -> Iterable[str]:
    if _is_uneven(report):
        yield "Beside a score, the cost, expansions and times cover the problems which that configuration solved."
    if any(row.is_policy and row.configuration.startswith("a*") for row in report.rows):
        yield "Where actions are uncertain, a* stands for the default search for a policy."
    if any(row.value != row.cost and not row.is_policy for row in report.best.values()):
        yield "Where a plan's value is a metric or a reward, score and cost/best compare that."
    if count := sum(row.has_plan and not row.solved for row in report.rows):
        yield f"A limit ended {count:,} of the runs with a plan. That plan counts in the score, but not as solved."
    if list(report.configurations) == ["a*"] and any(
        row.status in CUT_SHORT and not row.is_policy for row in report.rows
    ):
        yield "a* has no plan before its end; with `-s default`, a limit leaves the best plan so far, as in `solve`."
    if len(set(map(attrgetter(*SETTINGS), report.rows))) > 1:
        yield "These runs had different limits, or only some a cold start or jit; --csv gives those of each."
    if report.outdated:
        yield f"Left out, for a later version of their files, options or limits: {report.outdated:,} of the runs."
    if len(versions := sorted({row.plansearch for row in report.rows})) > 1:
        yield f"These runs were made by different versions of plansearch: {', '.join(versions)}."


def _failures(rows: Sequence[Row]) -> Iterable[str]:
    by_cause = grouped((row for row in rows if row.failed), lambda row: row.cause)
    told: set[str] = set()
    for index, (cause, (first, *others)) in enumerate(by_cause.items()):
        if index < MAX_FAILURES_SHOWN or first.configuration not in told:
            yield f"{first.problem}, {first.configuration}{f' and {len(others)} more' if others else ''}: {cause}"
        told.add(first.configuration)
    if by_cause:
        count = sum(map(len, by_cause.values()))
        yield f'{count} of {len(rows)} runs failed. Each row has the whole "message"; --retry runs them again.'
