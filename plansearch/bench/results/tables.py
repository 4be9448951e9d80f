"""A report on the terminal."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from plansearch.bench.results.report import Report
from plansearch.bench.results.rows import Row
from plansearch.wording import number, plain

FIGURES = ("cost/best", "expanded", "set-up s", "search s")
MAX_FAILURES_SHOWN = 10


def print_report(report: Report, *, each_run: bool = False) -> None:
    """Print the table, and then all that deserves a look."""
    if each_run:
        _print_table(("problem", "configuration", "status", "cost", *FIGURES), _run_lines(report), text_columns=3)
    if len(folders := _by_folder(report.rows)) > 1:
        _print_table(("solved in", *report.configurations), _folder_lines(report, folders), text_columns=1)
    headings = ["configuration", "solved", "optimal", *FIGURES]
    if not all(row.solved for row in report.rows):
        headings.append("unsolved")
    _print_table(headings, _summary_lines(report), text_columns=1)
    for line in [*_remarks(report), *_failures(report.rows), *(f"DISAGREE {each}" for each in report.disagreements())]:
        print(plain(line))


def _summary_lines(report: Report) -> Iterable[list[str]]:
    for each in report.summaries():
        figures = _figures(each.cost_ratio, each.expanded, each.setup_seconds, each.search_seconds)
        unsolved = ", ".join(f"{count} {status}" for status, count in sorted(each.unsolved.items()))
        yield [each.configuration, f"{each.solved}/{each.runs}", str(each.optimal), *figures, unsolved]


def _by_folder(rows: Sequence[Row]) -> dict[str, list[Row]]:
    folders: dict[str, list[Row]] = {}
    for row in rows:
        folders.setdefault(str(Path(*row.inputs[-1:]).parent), []).append(row)
    return folders


def _folder_lines(report: Report, folders: Mapping[str, Sequence[Row]]) -> Iterable[list[str]]:
    for folder, rows in folders.items():
        runs = Counter(row.configuration for row in rows)
        solved = Counter(row.configuration for row in rows if row.solved)
        yield [folder, *(f"{solved[name]}/{runs[name]}" for name in report.configurations)]


def _run_lines(report: Report) -> Iterable[list[str]]:
    for row in report.rows:
        figures = _figures(report.cost_ratio(row), row.expanded, row.setup_seconds, row.search_seconds)
        cost = "-" if row.cost is None else number(row.cost)
        yield [row.problem, row.configuration, "optimal" if row.optimal else row.status, cost, *figures]


def _figures(*values: float | None) -> list[str]:
    styles = (".2f", ",", ".3f", ".3f")
    return ["-" if value is None else format(value, style) for value, style in zip(values, styles, strict=True)]


def _print_table(headings: Sequence[str], lines: Iterable[list[str]], *, text_columns: int) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    headings = [plain(heading) for heading in headings]
    for index, heading in enumerate(headings):
        table.add_column(Text(heading), justify="left" if index < text_columns or heading == "unsolved" else "right")
    cells = [[plain(cell) for cell in line[: len(headings)]] for line in lines]
    for line in cells:
        table.add_row(*map(Text, line))
    # As wide as it needs: on a narrow terminal a wrapped line is better than a number cut short.
    width = sum(max(map(cell_len, column)) + 3 for column in zip(headings, *cells, strict=True))
    console = Console(highlight=False, width=width)
    with console.capture() as capture:
        console.print(table)
    print(*(line.rstrip() for line in capture.get().splitlines()), "", sep="\n")


def _remarks(report: Report) -> Iterable[str]:
    problems = len({row.problem_key for row in report.rows})
    if report.best and not report.common:
        yield "No problem was solved by all, so there are no totals to compare; --each-run shows the runs."
    elif 0 < len(report.common) < problems:
        solvers = "all" if all(each.solved for each in report.summaries()) else "all that solved any"
        yield f"Cost, expansions and times cover the {len(report.common)} of {problems} problems solved by {solvers}."
    if len({(row.time_limit, row.memory_limit, row.max_expansions, row.cold_start) for row in report.rows}) > 1:
        yield "These runs had different limits, or only some a cold start; --csv gives those of each."
    if report.outdated:
        yield f"Left out, for a later version of their files, options or limits: {report.outdated:,} of the runs."
    if len(versions := sorted({row.plansearch for row in report.rows})) > 1:
        yield f"These runs were made by different versions of plansearch: {', '.join(versions)}."


def _failures(rows: Sequence[Row]) -> Iterable[str]:
    by_cause: dict[str, list[Row]] = {}
    for row in rows:
        if row.failed:
            by_cause.setdefault(row.cause, []).append(row)
    for cause, (first, *others) in list(by_cause.items())[:MAX_FAILURES_SHOWN]:
        yield f"{first.problem}, {first.configuration}{f' and {len(others)} more' if others else ''}: {cause}"
    if by_cause:
        count = sum(map(len, by_cause.values()))
        yield f'{count} of {len(rows)} runs failed. Each row has the whole "message"; --retry runs them again.'
