"""`plansearch solve`."""

import json
import sys
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve

from plansearch.cli import plans, popf
from plansearch.cli.arguments import (
    DomainCommand,
    jit_option,
    json_option,
    memory_option,
    problem_arguments,
    time_option,
)
from plansearch.cli.failures import EXIT_CODES, print_answer, users_prints_aside, warn_if_interpreted
from plansearch.cli.outputs import input_files, provisionally, replacing
from plansearch.errors import InputError
from plansearch.problems.plan_files import write_plan
from plansearch.result import Result, Status
from plansearch.runs.options import Options
from plansearch.solving import Answer, Problem, solve
from plansearch.view.terminal import text
from plansearch.view.terminal.progress import live_line, progress
from plansearch.wording import plain

if TYPE_CHECKING:
    from plansearch.questions.listing import Listing


@click.command("solve", cls=DomainCommand, short_help="Find a plan, or a policy for uncertain actions.")
@problem_arguments
@click.option("--fast", is_flag=True, help="Any good plan, soon, instead of an optimal one.")
@click.option("-s", "--strategy", metavar="NAME", help="A name from `plansearch list`, or FILE.py:NAME.")
@click.option("-H", "--heuristic", metavar="NAME", help="A name from `plansearch list`, or FILE.py:NAME.")
@click.option("--weight", type=float, help="The weight of h in wastar (default 2).")
@click.option("--width", type=int, help="The width of beam (default 1000).")
@time_option("--time-limit", "Covers reading and set-up too.")
@memory_option("By default, most of what is free.")
@click.option("--plans", "listing", type=plans.read_listing, metavar="K|optimal", help="Several plans.")
@click.option("--max-cost", type=float, metavar="COST", help="Only a plan that costs at most this.")
@click.option("--max-expansions", type=int, metavar="N", help="Give up after N expansions.")
@click.option(
    "-v",
    "--verbose",
    type=int,
    default=0,
    is_flag=False,
    flag_value=1,
    metavar="[0..4]",
    help="Trace on standard error.",
)
@click.option("--draw", "picture", metavar="FILE", help="A picture (.png, .svg, .pdf) or a replay page (.html).")
@click.option("--title", help="The drawing's title; by default the strategy and the heuristic.")
@click.option("--plan-file", metavar="FILE", help="Write the plan there, one action a line; or the policy.")
@click.option("--runs", type=click.IntRange(1), metavar="N", help="Simulate a policy N times.")
@click.option("--format", "dialect", type=click.Choice(["popf"]), help="Print a PDDL plan for PlanSys2 or ROSPlan.")
@jit_option
@json_option
def command(
    domain: str,
    inputs: tuple[str, ...],
    domain_options: dict[str, str],
    picture: str | None,
    title: str | None,
    plan_file: str | None,
    listing: "Listing | None",
    runs: int | None,
    dialect: str | None,
    jit: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Find a plan: an optimal one unless you say otherwise. For uncertain actions, find a policy.

    DOMAIN is a name from `plansearch list`, or FILE.py:NAME for your own. `plansearch solve DOMAIN --help`
    adds the options of that domain.

    \b
    Examples:
      plansearch solve racetrack examples/tracks/bend.json --draw bend.png
      plansearch solve examples/eight_puzzle.py:EightPuzzle -s idastar --json
    """
    if title is not None and not picture:
        raise InputError("--title belongs to --draw: ask for that too")
    if dialect and domain.lower() != "strips":
        raise InputError("--format popf is for PDDL tasks; --json and --plan-file give any plan to a program")
    if dialect and (as_json or listing or runs):
        raise InputError("--format popf prints one plan and nothing else, so it takes no --json, --plans or --runs")
    if listing and (options["fast"] or options["strategy"]):
        raise InputError("--plans has its own search, so it takes neither --fast nor --strategy")
    problem, settings = Problem(domain, inputs, domain_options, jit=jit), Options(**options)
    if listing:
        settings = evolve(settings, strategy=listing)
    if picture:
        from plansearch.view.drawing import check_drawing_file, draw
        from plansearch.view.recording import Recording

        check_drawing_file(picture)
        recording = Recording()
        settings = settings if listing and listing.only_optimal else evolve(settings, observers=[recording])
    warn_if_interpreted()
    is_parsed = as_json or bool(dialect)
    plan_files = plans.plan_files(plan_file, listing, picture) if plan_file and listing else [plan_file]
    with replacing([*plan_files, picture], input_files(problem, options["heuristic"], options["strategy"])):
        with (
            users_prints_aside(is_parsed),
            live_line(wanted=settings.verbose < 2) as show,
            provisionally(None if listing else plan_file, _save) as on_plan,
        ):
            settings = evolve(settings, on_plan=on_plan, progress=show and (lambda so_far: show(progress(so_far))))
            only_plan = "--format popf" if dialect else "--plans" if listing else ""
            answer = solve(problem, settings, only_plan=only_plan, only_policy="--runs" if runs else "")
        with users_prints_aside(is_parsed):
            report = _report(answer, settings, listing, runs, dialect, as_json)
        print_answer(report)
        if plan_file and listing:
            for position, plan in enumerate(listing.found.plans, 1):
                _save(plans.plan_file_name(plan_file, position), plan)
        elif plan_file:
            _save(plan_file, answer)
        if picture and answer.domain is not None and (answer or answer.status is not Status.INTERRUPTED):
            with users_prints_aside(is_parsed):
                draw(plans.as_drawn(answer, listing) if listing else answer, picture, recording=recording, title=title)
                click.echo(f"Drew {picture}.")
    sys.exit(EXIT_CODES[answer.status])


def _report(
    answer: Answer, settings: Options, listing: "Listing | None", runs: int | None, dialect: str | None, as_json: bool
) -> str:
    if not isinstance(answer, Result):
        from plansearch.cli import policies

        return policies.report(answer, runs, settings.time_limit, as_json)
    if dialect:
        for note in answer.notes:
            click.echo(plain(note), err=True)
        return popf.report(answer)
    if listing:
        return plans.report(answer, listing, settings.max_cost, as_json)
    if as_json:
        return json.dumps(answer.to_json())
    return text.report(answer, *text.plan_lines(answer), text.verdict(answer))


def _save(file: str, answer: Answer) -> None:
    if not isinstance(answer, Result):
        if answer:
            answer.save(file)
    elif answer.actions is not None and answer.cost is not None:
        write_plan(file, answer.domain, answer.actions, answer.cost)
