"""`plansearch solve`."""

import json
import sys
from contextlib import redirect_stdout, suppress
from functools import partial
from typing import Any

import click
from attrs import evolve

from plansearch.cli.arguments import (
    DomainCommand,
    jit_option,
    json_option,
    memory_option,
    problem_arguments,
    time_option,
)
from plansearch.cli.failures import EXIT_CODES, print_answer
from plansearch.cli.outputs import input_files, replacing
from plansearch.engine.build import is_compiled
from plansearch.errors import InputError
from plansearch.files import is_stream
from plansearch.problems.plan_files import write_plan
from plansearch.result import Result, Status
from plansearch.runs.options import Options
from plansearch.solving import Problem, solve
from plansearch.view.drawing import Drawing
from plansearch.view.terminal import text
from plansearch.view.terminal.progress import progress_line
from plansearch.wording import plain

INTERPRETED = "plansearch runs interpreted, many times slower: install it again with a C compiler at hand."


@click.command("solve", cls=DomainCommand)
@problem_arguments
@click.option("--fast", is_flag=True, help="Any good plan, soon, instead of an optimal one.")
@click.option("-s", "--strategy", metavar="NAME", help="A name from `plansearch list`, or FILE.py:NAME.")
@click.option("-H", "--heuristic", metavar="NAME", help="A name from `plansearch list`, or FILE.py:NAME.")
@click.option("--weight", type=float, help="The weight of h in wastar (default 2).")
@click.option("--width", type=int, help="The width of beam (default 1000).")
@time_option("--time-limit", "Covers reading and set-up too.")
@memory_option("By default, most of what is free.")
@click.option("--max-cost", type=float, metavar="COST", help="Only a plan that costs at most this.")
@click.option("--max-expansions", type=int, metavar="N", help="Give up after N expansions.")
@click.option("-v", "--verbose", type=int, default=0, metavar="0..4", help="Trace on standard error.")
@click.option("--draw", metavar="FILE", help="A picture (.png, .svg, .pdf) or a replay page (.html).")
@click.option("--title", help="The drawing's title; by default the strategy and the heuristic.")
@click.option("--plan-file", metavar="FILE", help="Write the plan there, one action a line.")
@jit_option
@json_option
def command(
    domain: str,
    inputs: tuple[str, ...],
    domain_options: dict[str, str],
    draw: str | None,
    title: str | None,
    plan_file: str | None,
    jit: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Find a plan: an optimal one unless you say otherwise.

    DOMAIN is a name from `plansearch list`, or FILE.py:NAME for your own. `plansearch solve DOMAIN --help`
    adds the options of that domain.

    \b
    Examples:
      plansearch solve racetrack examples/tracks/bend.json --draw bend.png
      plansearch solve examples/eight_puzzle.py:EightPuzzle -s idastar --json
    """
    problem, drawing = Problem(domain, inputs, domain_options, jit=jit), Drawing(draw, title) if draw else None
    if title is not None and not draw:
        raise InputError("--title belongs to --draw: ask for that too")
    if not is_compiled():
        click.echo(INTERPRETED, err=True)
    # Each better plan is written as it is found, so that even a kill leaves the best so far.
    keep = partial(_keep_plan, plan_file) if plan_file and not is_stream(plan_file) else None
    settings = Options(**options, observers=[drawing.observer] if drawing else [], on_plan=keep)
    # Whatever a user's code prints must not end up in the JSON.
    with (
        replacing([plan_file, draw], input_files(problem, options["heuristic"], options["strategy"])),
        redirect_stdout(sys.stderr if as_json else sys.stdout),
        progress_line(wanted=options["verbose"] < 2) as show,
    ):
        result = solve(problem, evolve(settings, progress=show))
    print_answer(json.dumps(result.to_json()) if as_json else _report(result))
    if plan_file:
        _write_plan(plan_file, result)
    if drawing and result.domain is not None and result.status is not Status.INTERRUPTED:
        drawing.save(result)
        click.echo(f"Drew {draw}.", err=as_json)
    sys.exit(EXIT_CODES[result.status])


def _keep_plan(file: str, result: Result[Any, Any]) -> None:
    with suppress(InputError):  # a full disk must not cost the search; the last write reports it
        _write_plan(file, result)


def _write_plan(file: str, result: Result[Any, Any]) -> None:
    if result.actions is not None and result.cost is not None:
        write_plan(file, result.domain, result.actions, result.cost)


def _report(result: Result[Any, Any]) -> str:
    return "\n".join([*text.plan_lines(result), text.verdict(result), *map(plain, result.notes), text.effort(result)])
