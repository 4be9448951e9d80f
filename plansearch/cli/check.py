"""`plansearch check`."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import click
from attrs import evolve

from plansearch.bench.design.problems import find_problems
from plansearch.cli.arguments import (
    DomainCommand,
    jit_option,
    json_option,
    memory_option,
    problem_arguments,
    table_option,
    time_option,
)
from plansearch.cli.check_output import Output
from plansearch.cli.check_table import Outcomes
from plansearch.cli.failures import print_answer, users_prints_aside
from plansearch.cli.outputs import guarding, input_files, replacing
from plansearch.errors import InputError
from plansearch.plugins import load_plugin
from plansearch.solving import Problem
from plansearch.user_code.loading import expand_pattern, is_pattern, is_reference
from plansearch.verify.generating import required_properties
from plansearch.verify.running import Request, check
from plansearch.view.drawing import check_drawing_file
from plansearch.view.figures import plot_kind
from plansearch.view.tables import table_kind, write_tables
from plansearch.view.terminal.progress import live_line

POSITIVE = click.IntRange(1)
PROPERTIES = "consistent, goal-aware or safe"


@click.command("check", cls=DomainCommand, short_help="Test a heuristic, and show where it is wrong.")
@problem_arguments
@click.option("-H", "--heuristic", "heuristics", multiple=True, metavar="NAME", help="Or FILE.py:NAME. Repeats.")
@click.option("--require", multiple=True, metavar="PROPERTY", help=f"Fail unless it is also {PROPERTIES}. Repeats.")
@click.option("--max-states", type=POSITIVE, metavar="N", help="500,000 by default; 20,000 for a generated problem.")
@click.option("--max-examples", type=POSITIVE, metavar="N", help="Problems to generate (500).")
@click.option("--seed", type=int, help="The same seed generates the same problems (default 0).")
@time_option("--time-limit", "Then judge what was seen.")
@memory_option("By default, most of what is free.")
@click.option("--save", type=click.Path(file_okay=False), metavar="DIR", help="Write the counterexample's problem.")
@click.option("--draw", "drawing", metavar="FILE", help="Picture the counterexample (.png, .svg, .pdf, .html).")
@click.option("--plot", metavar="FILE", help="Plot h against the true cost (.png, .svg, .pdf).")
@table_option
@jit_option
@json_option
def command(
    domain: str,
    inputs: tuple[str, ...],
    domain_options: dict[str, str],
    heuristics: tuple[str, ...],
    require: tuple[str, ...],
    save: str | None,
    drawing: str | None,
    plot: str | None,
    tables: tuple[str, ...],
    jit: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Test whether a heuristic is admissible, consistent, goal-aware and safe.

    With INPUTS, check every reachable state of that problem. Without, generate problems and show the smallest on
    which the heuristic is wrong. Exits with 1 if it is not admissible, or gives a value that is not sane.
    Several heuristics, a pattern such as '*/h.py:h', or a folder of problems give one table.

    \b
    Examples:
      plansearch check racetrack -H edist --draw edist.png
      plansearch check racetrack examples/tracks/bend.json -H nmoves --require consistent
    """
    required = required_properties(name for names in require for name in names.split(","))
    chosen = list(dict.fromkeys(match for word in heuristics for match in expand_pattern(word)))
    request = Request(heuristic=chosen[0] if chosen else None, required=required, **options)
    problem = Problem(domain, inputs, domain_options, jit=jit)
    collection = _collection(problem)
    if not (collection or tables or len(chosen) > 1 or any(map(is_pattern, heuristics))):
        sys.exit(_check_one(problem, request, save, drawing, plot, as_json=as_json))
    if save or drawing or plot:
        raise InputError("--save, --draw and --plot take one heuristic and one problem, and no --table")
    problems = collection or {" ".join(inputs) or "generated problems": problem}
    sys.exit(_check_many(problems, chosen, request, tables, as_json=as_json))


def _collection(problem: Problem) -> dict[str, Problem]:
    """By name, the problems that the inputs stand for, as in `bench`. Empty if they are simply those of one."""
    has_folder = any(map(os.path.isdir, problem.inputs))
    expected = len(problem.inputs if is_reference(problem.domain) else load_plugin(problem.domain).inputs)
    if has_folder or len(problem.inputs) > expected > 0:
        found = find_problems(problem.domain, problem.inputs)
    else:
        found = []
        if len(problem.inputs) == expected == 1:  # a file may hold many
            with suppress(InputError):  # loading it will say why
                found = find_problems(problem.domain, problem.inputs)
        if len(found) <= 1:
            return {}
    return {
        each.name: evolve(problem, inputs=each.inputs, options={**problem.options, **each.options}) for each in found
    }


def _check_one(
    problem: Problem, request: Request, save: str | None, drawing: str | None, plot: str | None, *, as_json: bool
) -> int:
    if drawing:
        check_drawing_file(drawing)
    if plot:
        plot_kind(plot)
    with replacing([drawing, plot], input_files(problem, request.heuristic)):
        with users_prints_aside(as_json):
            with live_line() as show:
                report = check(problem, request, show)
            output = Output(problem, report, request.required)
            printed = json.dumps(output.to_json()) if as_json else output.text()
        print_answer(printed)
        with users_prints_aside(as_json):
            output.write_files(save, drawing, plot)
    return output.exit_code()


def _check_many(
    problems: Mapping[str, Problem], heuristics: list[str], request: Request, tables: Sequence[str], *, as_json: bool
) -> int:
    for file in tables:
        table_kind(file)
    outcomes = Outcomes([*heuristics] or [None], problems)
    with (
        guarding(tables, [file for each in problems.values() for file in input_files(each, *heuristics)]),
        live_line() as show,
    ):
        outcomes.run(request, show)
    print_answer(json.dumps(outcomes.to_json()) if as_json else outcomes.text())
    for file in tables if outcomes.has_usable_input() else ():
        write_tables(file, [outcomes.table()])
    return outcomes.exit_code()
