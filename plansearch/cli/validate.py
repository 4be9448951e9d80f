"""`plansearch validate`."""

import json
import sys
from contextlib import nullcontext, redirect_stdout
from typing import Any

import click

from plansearch.cli.arguments import DomainCommand, json_option, problem_arguments
from plansearch.cli.failures import VIOLATION
from plansearch.errors import InvalidPlan
from plansearch.files import naming
from plansearch.problems.plan_files import Replay, read_plan
from plansearch.solving import Problem
from plansearch.wording import number, plain


@click.command("validate", cls=DomainCommand, short_help="Replay a plan, and name the first step that fails.")
@problem_arguments
@click.option("--plan", "plan_file", required=True, metavar="FILE", help="A plan file, or `solve --json` output.")
@json_option
def command(
    domain: str, inputs: tuple[str, ...], domain_options: dict[str, str], plan_file: str, as_json: bool
) -> None:
    """Replay a plan, ours or anyone's, and name the first step that fails.

    \b
    Example:
      plansearch validate racetrack examples/tracks/bend.json --plan examples/tracks/bend.plan
    """
    verdict: dict[str, Any]
    try:
        # Whatever a user's code prints must not end up in the JSON.
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            cost = _replay(Problem(domain, inputs, domain_options), plan_file)
    except InvalidPlan as error:
        stop = "" if str(error).endswith("?") else "."
        verdict, line = {"valid": False, "cost": None, "reason": str(error)}, f"Invalid: {plain(error)}{stop}"
    else:
        verdict, line = {"valid": True, "cost": cost, "reason": None}, f"Valid: cost {number(cost)}."
    click.echo(json.dumps(verdict, default=float) if as_json else line)
    sys.exit(0 if verdict["valid"] else VIOLATION)


def _replay(problem: Problem, plan_file: str) -> float:
    rules = problem.load_for_validation()
    actions = read_plan(plan_file, rules)
    # A referee's input errors are about the plan; those of a replay are about the user's domain.
    with nullcontext() if isinstance(rules, Replay) else naming(plan_file):
        cost: float = rules.validate(actions)
    return cost
