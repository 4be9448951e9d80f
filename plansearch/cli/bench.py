"""`plansearch bench`."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve

from plansearch.cli import failures
from plansearch.cli.arguments import DomainCommand, problem_arguments
from plansearch.engine.build import is_compiled
from plansearch.errors import InputError
from plansearch.files import check_writable
from plansearch.wording import plain

if TYPE_CHECKING:
    from plansearch.bench import Experiment, Report

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
LOG_SECONDS = 10.0
GRID = ("strategies", "heuristics", "fast", "weights", "widths")
SETTINGS = ("time_limit", "memory_limit", "max_expansions", "include", "cold_start")


@click.command("bench", cls=DomainCommand, short_help="Compare strategies and heuristics on many problems.")
@problem_arguments
@click.option("-s", "--strategy", "strategies", multiple=True, metavar="NAME", help="Or FILE.py:NAME. Repeats.")
@click.option("-H", "--heuristic", "heuristics", multiple=True, metavar="NAME", help="Or FILE.py:NAME. Repeats.")
@click.option("--fast", is_flag=True, help="Add the domain's fast set-up as a configuration.")
@click.option("--weight", "weights", type=float, multiple=True, help="A weight for wastar. Repeats.")
@click.option("--width", "widths", type=int, multiple=True, help="A width for beam. Repeats.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="For each run (default 60; inf for none).")
@click.option("--memory-limit", type=float, metavar="MB", help="For each run (default 2048).")
@click.option("--max-expansions", type=int, metavar="N", help="Give up each run after N expansions.")
@click.option("--include", multiple=True, metavar="FILE", help="A further file that your code reads. Repeats.")
@click.option("--cold-start", is_flag=True, help="Start Python anew for each run, and count that in its times.")
@click.option("-o", "--out", default="runs.jsonl", metavar="FILE", help="The results file (default runs.jsonl).")
@click.option("-j", "--jobs", type=int, metavar="N", help="Runs at a time (default: one for each core).")
@click.option("--scheduler", metavar="ADDRESS", help="Send the runs to this Dask scheduler.")
@click.option("--retry", is_flag=True, help="Repeat the runs that failed.")
@click.option("--each-run", is_flag=True, help="Print a line for each run too.")
@click.option("--csv", metavar="FILE", help="Write the rows for a spreadsheet.")
@click.option("--plot", metavar="FILE", help="Draw the problems solved over time (.png, .svg, .pdf).")
@click.option("--versus", nargs=3, multiple=True, metavar="A B FILE", help="Draw configuration A against B.")
def command(
    domain: str,
    inputs: tuple[str, ...],
    domain_options: dict[str, str],
    out: str,
    each_run: bool,
    csv: str | None,
    plot: str | None,
    versus: Sequence[tuple[str, str, str]],
    **options: Any,
) -> None:
    """Run every problem with every strategy and heuristic, and compare them.

    INPUTS are files, folders or collections of problems. In place of DOMAIN, a .toml file describes an
    experiment, and a .jsonl file is reported on without running anything. After Ctrl-C or a kill, the same
    command goes on where it stopped.

    \b
    Examples:
      plansearch bench racetrack examples/tracks -s gbf -s astar -H edist -H nmoves --plot solved.png
      plansearch bench examples/course.toml --versus "a* edist" "a* nmoves" versus.png
    """
    if not hasattr(os, "fork"):
        raise InputError("bench needs Linux or macOS; on Windows, run it under WSL")
    from plansearch.bench.results.tables import print_report

    is_stored = domain.lower().endswith(".jsonl")
    _check_outputs(domain if is_stored else out, csv, [*([plot] if plot else []), *(file for _, _, file in versus)])
    if is_stored:
        report = _read(domain, inputs, options)
    else:
        experiment = _experiment(domain, inputs, domain_options, options)
        _check_names(experiment, [name for *names, _ in versus for name in names])
        report = _run(experiment, out, options)
    print_report(report, each_run=each_run)
    if csv:
        report.write_csv(csv)
    if plot:
        report.plot(plot)
    for first, second, file in versus:
        report.plot_versus(first, second, file)
    sys.exit(_exit_code(report))


def _check_outputs(results: str, csv: str | None, pictures: list[str]) -> None:
    for picture in pictures:
        if Path(picture).suffix.lower() not in PLOT_SUFFIXES:
            raise InputError(f"a plot's name must end in {', '.join(PLOT_SUFFIXES)}", picture)
    if csv and Path(csv).suffix.lower() != ".csv":  # a slip must not overwrite results or a problem
        raise InputError("the name of a CSV file must end in .csv", csv)
    taken = {Path(results).resolve()}
    for file in [*([csv] if csv else []), *pictures]:
        check_writable(file)
        if Path(file).resolve() in taken:
            raise InputError("two outputs would go to this file", file)
        taken.add(Path(file).resolve())


def _read(file: str, inputs: tuple[str, ...], options: dict[str, Any]) -> "Report":
    from plansearch.bench import Report

    if inputs or _given(options, list(options)):
        raise InputError("a results file is only reported on: it takes --each-run, --csv, --plot and --versus", file)
    if not (report := Report.read(file)).rows:
        raise InputError("there are no rows in it", file)
    return report


def _experiment(
    domain: str, inputs: tuple[str, ...], domain_options: dict[str, str], options: dict[str, Any]
) -> "Experiment":
    """What the command line says overrides the TOML file."""
    from plansearch.bench import Experiment, combinations, read_experiment

    is_file = domain.lower().endswith(".toml")
    experiment = read_experiment(domain) if is_file else Experiment(domain)
    changes = _given(options, SETTINGS)
    changes["options"] = {**experiment.options, **domain_options}
    if inputs:
        changes["problems"] = inputs
    if grid := _given(options, GRID):
        changes["configurations"] = combinations(**grid)
    return evolve(experiment, **changes)


def _given(options: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := options[name]) not in (None, ()) and value is not False}


def _check_names(experiment: "Experiment", names: list[str]) -> None:
    """A typo must not surface only after a night of runs."""
    from plansearch.bench.design.configurations import settle
    from plansearch.bench.results.report import look_up

    for name in names:
        look_up(name, [each.name for each in settle(experiment.configurations, experiment.domain)])


def _run(experiment: "Experiment", out: str, options: dict[str, Any]) -> "Report":
    from plansearch.bench import run
    from plansearch.cli.solve import INTERPRETED

    if not is_compiled():
        _say(INTERPRETED)
    try:
        with _progress(out) as show:
            where = {name: options[name] for name in ("jobs", "scheduler", "retry")}
            return run(experiment, out, progress=show, notify=_say, **where)
    except KeyboardInterrupt:
        _say(f"Interrupted. The finished runs are in {out}; the same command goes on from there.")
        sys.exit(failures.INTERRUPTED)


@contextmanager
def _progress(out: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), "runs", TimeElapsedColumn(), "left:", TimeRemainingColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
    logged = monotonic()

    def show(done: int, total: int) -> None:
        nonlocal logged
        if not bar.task_ids:
            _say(f"{total - done:,} of {total:,} runs to do; the rows are kept in {out}.")
            bar.add_task("", total=total, completed=done)
            if sys.stderr.isatty():
                bar.start()
        bar.update(bar.task_ids[0], completed=done)
        if not sys.stderr.isatty() and monotonic() - logged >= LOG_SECONDS:
            logged = monotonic()
            _say(f"{done:,} of {total:,} runs done.")

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def _say(sentence: str) -> None:
    print(plain(sentence), file=sys.stderr, flush=True)


def _exit_code(report: "Report") -> int:
    from plansearch.bench.results.rows import BAD_INPUT

    if report.disagreements():
        return failures.VIOLATION
    if all(row.failed for row in report.rows):
        return failures.BAD_INPUT if all(row.status == BAD_INPUT for row in report.rows) else failures.USER_CODE
    return 0
