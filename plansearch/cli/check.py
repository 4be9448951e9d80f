"""`plansearch check`."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

import click

from plansearch.cli.arguments import DomainCommand, json_option, memory_option, problem_arguments, time_option
from plansearch.cli.failures import INTERRUPTED, VIOLATION, print_answer
from plansearch.cli.outputs import input_files, replacing
from plansearch.cli.solve import EXIT_CODES
from plansearch.result import Status
from plansearch.solving import Problem
from plansearch.verify import Property, Report
from plansearch.verify.generating import MAX_EXAMPLES, required_properties
from plansearch.verify.plot import check_plot_file, plot_informedness
from plansearch.verify.running import Request, check
from plansearch.verify.saving import ProblemFiles, problem_files
from plansearch.view.drawing import check_drawing_file, draw

POSITIVE = click.IntRange(1)
PROPERTIES = "consistent, goal-aware or safe"


@click.command("check", cls=DomainCommand, short_help="Test a heuristic, and show where it is wrong.")
@problem_arguments
@click.option("-H", "--heuristic", metavar="NAME", help="A name or FILE.py:NAME; by default the domain's own.")
@click.option("--require", multiple=True, metavar="PROPERTY", help=f"Fail unless it is also {PROPERTIES}. Repeats.")
@click.option("--max-states", type=POSITIVE, metavar="N", help="500,000 by default; 20,000 for a generated problem.")
@click.option("--max-examples", type=POSITIVE, default=MAX_EXAMPLES, metavar="N", help="Problems to generate (500).")
@click.option("--seed", type=int, default=0, help="The same seed generates the same problems (default 0).")
@time_option("--time-limit", "Then judge what was seen.")
@memory_option("By default, most of what is free.")
@click.option("--save", type=click.Path(file_okay=False), metavar="DIR", help="Write the counterexample's problem.")
@click.option("--draw", "drawing", metavar="FILE", help="Picture the counterexample (.png, .svg, .pdf, .html).")
@click.option("--plot", metavar="FILE", help="Plot h against the true cost (.png, .svg, .pdf).")
@json_option
def command(
    domain: str,
    inputs: tuple[str, ...],
    domain_options: dict[str, str],
    require: tuple[str, ...],
    save: str | None,
    drawing: str | None,
    plot: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Test whether a heuristic is admissible, consistent, goal-aware and safe.

    With INPUTS, check every reachable state of that problem. Without, generate problems and show the smallest on
    which the heuristic is wrong. Exits with 1 if it is not admissible, or gives a value that is not sane.

    \b
    Examples:
      plansearch check racetrack -H edist --draw edist.png
      plansearch check racetrack examples/tracks/bend.json -H nmoves --require consistent
    """
    required = required_properties(name for names in require for name in names.split(","))
    if drawing:
        check_drawing_file(drawing)
    if plot:
        check_plot_file(plot)
    problem = Problem(domain, inputs, domain_options)
    # Whatever a user's code prints must not end up in the JSON.
    with (
        replacing([drawing, plot], input_files(problem, options["heuristic"])),
        redirect_stdout(sys.stderr if as_json else sys.stdout),
    ):
        with _progress() as show:
            report = check(problem, Request(required=required, **options), show)
        output = Output(problem, report, required)
        printed = json.dumps(output.to_json()) if as_json else output.text()
    print_answer(printed)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        output.write_files(save, drawing, plot)
    sys.exit(output.exit_code())


class Output:
    """What the command makes of a report. Of several counterexamples, it saves and draws the gravest."""

    def __init__(self, problem: Problem, report: Report, required: list[Property]) -> None:
        self._problem, self._report, self._required = problem, report, required
        self._generated = report.problems is not None
        self._violated = [name for name in dict.fromkeys([*required, *Property]) if name in report.violations]
        self._files = cache(self._write_down)

    def exit_code(self) -> int:
        if self._report.stopped == Status.INTERRUPTED:
            return INTERRUPTED
        if any(name in self._violated for name in self._required):
            return VIOLATION
        return EXIT_CODES[Status(self._report.stopped)] if self._report.stopped and not self._report.states else 0

    def text(self) -> str:
        paragraphs, plans, last_shown = [self._report.summary()], [], None
        for name in self._violated:
            plans.append(self._report.violations[name].plan)
            if plans[-1] in plans[:-1] and name not in self._required:
                continue  # the same steps again
            if self._generated and (files := self._files(name)) and files.shown != last_shown:
                paragraphs.append(f"On {'another' if last_shown else 'this'} problem:\n{files.indented()}")
                last_shown = files.shown
            paragraphs.append(self._report.explain(name))
        return "\n\n".join(paragraphs)

    def to_json(self) -> dict[str, Any]:
        data = self._report.to_json()
        for name in self._violated:
            if self._generated and (files := self._files(name)):
                data["properties"][name]["counterexample"]["problem"] = {"arguments": files.words, "files": files.texts}
        return data

    def write_files(self, folder: str | None, drawing: str | None, plot: str | None) -> None:
        if self._violated:
            if folder:
                self._save(self._violated[0], Path(folder))
            if drawing:
                self._draw(self._violated[0], drawing)
        elif folder or drawing:
            click.echo(f"There is no counterexample to {'save' if folder else 'draw'}.")
        if plot:
            plot_informedness(self._report, plot)
            click.echo(f"Plotted {plot}.")

    def _save(self, name: Property, folder: Path) -> None:
        if files := self._files(name):
            click.echo(f"Saved the problem: plansearch solve {shlex.join(files.save(folder))}")
            return
        [file] = ProblemFiles({"report.json": json.dumps(self.to_json(), indent=2)}, ["report.json"], "").save(folder)
        click.echo(f"Saved only {file}: to be saved, a domain needs a repr that makes it again, or a plugin's save().")

    def _draw(self, name: Property, file: str) -> None:
        example = self._report.violations[name]
        title, plan = f"{self._report.heuristic} is not {name.label}", example.plan
        draw(example.domain, file, states=plan.states, actions=plan.actions, title=title, caption=example.caption())
        click.echo(f"Drew {file}.")

    def _write_down(self, name: Property) -> ProblemFiles | None:
        return problem_files(self._problem, self._report.violations[name].domain, generated=self._generated)


@contextmanager
def _progress() -> Iterator[Callable[[str], object]]:
    """Give a function that shows how far the check is, on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.live import Live

    with Live(console=Console(stderr=True), transient=True, redirect_stdout=False) as line:
        yield lambda words: line.update(f"Checking: {words}")
