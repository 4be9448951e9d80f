"""`plansearch bench`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic
from typing import Any

import click
from attrs import evolve

from plansearch.bench import Experiment, Report, combinations, read_experiment, run
from plansearch.bench.design.experiment import default_time_limit
from plansearch.bench.design.runs import Run
from plansearch.bench.results.report import look_up
from plansearch.bench.results.rows import BAD_INPUT, SETTINGS
from plansearch.bench.results.tables import print_report, write_table
from plansearch.cli import failures
from plansearch.cli.arguments import (
    DomainCommand,
    jit_option,
    memory_option,
    problem_arguments,
    table_option,
    time_option,
)
from plansearch.cli.outputs import check_outputs, guarding
from plansearch.errors import InputError
from plansearch.files import kind_of
from plansearch.view.figures import plot_kind
from plansearch.view.tables import table_kind
from plansearch.view.terminal.progress import CLEAR_LINE, live_line
from plansearch.wording import plain

DEFAULT_RESULTS = "runs.jsonl"
LOG_SECONDS = 10.0
GRID = ("strategies", "heuristics", "fast", "weights", "widths", "policies")


@click.command("bench", cls=DomainCommand, short_help="Compare strategies and heuristics on many problems.")
@problem_arguments
@click.option("-s", "--strategy", "strategies", multiple=True, metavar="NAME", help="Or FILE.py:NAME. Repeats.")
@click.option(
    "-H", "--heuristic", "heuristics", multiple=True, metavar="NAME", help="Or a pattern: */h.py:NAME. Repeats."
)
@click.option("--policy", "policies", multiple=True, metavar="FILE.py:NAME", help="Grade a policy. A pattern too.")
@click.option("--fast", is_flag=True, help="Add the domain's fast set-up as a configuration.")
@click.option("--weight", "weights", type=float, multiple=True, help="A weight for wastar. Repeats.")
@click.option("--width", "widths", type=int, multiple=True, help="A width for beam. Repeats.")
@time_option("--time-limit", "For each run (default 60; inf for none).")
@time_option("--cpu-limit", "CPU time for each run: fair on a busy machine.")
@memory_option("For each run (default 2048).")
@click.option("--max-expansions", type=int, metavar="N", help="Give up each run after N expansions.")
@click.option("--include", multiple=True, metavar="FILE", help="A further file that your code reads. Repeats.")
@click.option("--cold-start", is_flag=True, help="Start Python anew for each run, and count that in its times.")
@jit_option
@click.option("-o", "--out", metavar="FILE", help="The results file (default runs.jsonl).")
@click.option("-j", "--jobs", type=int, metavar="N", help="Runs at a time (default: one for each core).")
@click.option("--scheduler", metavar="ADDRESS", help="Send the runs to this Dask scheduler.")
@click.option("--retry", is_flag=True, help="Repeat the runs that failed.")
@click.option("--each-run", is_flag=True, help="Print a line for each run too.")
@click.option("--csv", metavar="FILE", help="Write the rows for a spreadsheet.")
@table_option
@click.option("--plot", metavar="FILE", help="Draw the problems solved over time (.png, .svg, .pdf).")
@click.option("--versus", nargs=3, multiple=True, metavar="A B FILE", help="Draw configuration A against B.")
def command(
    domain: str,
    inputs: tuple[str, ...],
    domain_options: dict[str, str],
    out: str | None,
    each_run: bool,
    csv: str | None,
    tables: tuple[str, ...],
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
    pictures = [*([plot] if plot else []), *(file for _, _, file in versus)]
    for file in pictures:
        plot_kind(file)
    for file in tables:
        table_kind(file)
    if csv:
        kind_of(csv, "a CSV file", ["csv"])  # a forgotten name must not cost the file that follows it
    outputs, compared = [csv, *tables, *pictures], [name for *names, _ in versus for name in names]
    if domain.lower().endswith(".jsonl"):
        report = _read(domain, inputs or out, options)
        _check_names(compared, list(report.configurations))
        check_outputs(outputs, [domain])
    else:
        experiment, out = _experiment(domain, inputs, domain_options, options), out or DEFAULT_RESULTS
        runs = experiment.runs()
        _check_names(compared, list(dict.fromkeys(run.configuration.name for run in runs)))
        named = [word for word in (domain, *experiment.problems) if isinstance(word, str) and "." in word]
        read = {*named, *(str(source.origin) for run in runs for source in run.sources)}
        check_outputs([out, *outputs], read)
        with guarding(outputs, read):
            report = _run(runs, out, options)
    print_report(report, each_run=each_run)
    if (code := _exit_code(report)) == failures.BAD_INPUT:
        sys.exit(code)  # the tables and plots of an earlier bench stay
    if csv:
        report.write_csv(csv)
    for file in tables:
        write_table(report, file, each_run=each_run)
    if plot:
        report.plot(plot)
    for first, second, file in versus:
        report.plot_versus(first, second, file)
    sys.exit(code)


def _read(file: str, arguments: object, options: dict[str, Any]) -> Report:
    if arguments or _given(options, list(options)):
        raise InputError("a results file is only reported on: it takes only the options for tables and plots", file)
    if not (report := Report.read(file)).rows:
        raise InputError("there are no rows in it", file)
    return report


def _experiment(
    domain: str, inputs: tuple[str, ...], domain_options: dict[str, str], options: dict[str, Any]
) -> Experiment:
    """What the command line says overrides the TOML file."""
    experiment = read_experiment(domain) if domain.lower().endswith(".toml") else Experiment(domain)
    changes = _given(options, [*SETTINGS, "include"])
    if "cpu_limit" in changes:
        changes.setdefault("time_limit", default_time_limit(changes["cpu_limit"]))
    changes["options"] = {**experiment.options, **domain_options}
    if inputs:
        changes["problems"] = inputs
    if grid := _given(options, GRID):
        changes["configurations"] = combinations(**grid)
    return evolve(experiment, **changes)


def _given(options: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := options[name]) not in (None, ()) and value is not False}


def _check_names(names: list[str], known: list[str]) -> None:
    """A typo must not surface only after a night of runs."""
    for name in names:
        look_up(name, known)


def _run(runs: Sequence[Run], out: str, options: dict[str, Any]) -> Report:
    failures.warn_if_interpreted()
    try:
        with _progress(out) as show:
            where = {name: options[name] for name in ("jobs", "scheduler", "retry")}
            return run(runs, out, progress=show, notify=_say, **where)
    except KeyboardInterrupt:
        _say(f"Interrupted. The finished runs are in {out}; the same command goes on from there.")
        sys.exit(failures.INTERRUPTED)


@contextmanager
def _progress(out: str) -> Iterator[Callable[[int, int], None]]:
    """A live line on a terminal; in a log, a line now and then."""
    began = logged = monotonic()
    stored = None

    def show(done: int, total: int) -> None:
        nonlocal logged, stored
        if stored is None:
            stored = done
            _say(f"{total - done:,} of {total:,} runs to do; the rows are kept in {out}.")
        elif live or monotonic() - logged >= LOG_SECONDS:
            logged = monotonic()
            left = timedelta(seconds=round((logged - began) / (done - stored) * (total - done)))
            (live or _say)(f"{done:,} of {total:,} runs done; about {left} to go.")

    with live_line() as live:
        yield show


def _say(sentence: str) -> None:
    print(CLEAR_LINE * sys.stderr.isatty() + plain(sentence), file=sys.stderr, flush=True)


def _exit_code(report: Report) -> int:
    if report.disagreements():
        return failures.VIOLATION
    if all(row.failed for row in report.rows):
        return failures.BAD_INPUT if all(row.status == BAD_INPUT for row in report.rows) else failures.USER_CODE
    return 0
