"""`plansearch validate`."""

import json
import os
import sys
from contextlib import nullcontext
from typing import Any

import click

from plansearch.cli.arguments import DomainCommand, json_option, problem_arguments
from plansearch.cli.failures import VIOLATION, users_prints_aside
from plansearch.errors import FalseCondition, InputError, InvalidPlan
from plansearch.files import naming
from plansearch.problems.packed import PackedDomain
from plansearch.problems.plan_files import Replay, read_plan
from plansearch.problems.uncertain import is_uncertain
from plansearch.solving import Problem
from plansearch.user_code.adapters import has_rewards
from plansearch.view.terminal.text import worth
from plansearch.wording import plain


@click.command("validate", cls=DomainCommand, short_help="Replay a plan, and name the first step that fails.")
@problem_arguments
@click.option("--plan", "plan_file", required=True, metavar="FILE", help="A plan, `solve --json` output, or a policy.")
@json_option
def command(
    domain: str, inputs: tuple[str, ...], domain_options: dict[str, str], plan_file: str, as_json: bool
) -> None:
    """Replay a plan, ours or anyone's, and name the first step that fails. Or evaluate a saved policy.

    \b
    Example:
      plansearch validate racetrack examples/tracks/bend.json --plan examples/tracks/bend.plan
    """
    verdict: dict[str, Any] = {"valid": False, "cost": None, "metric": None, "reason": None, "notes": []}
    verdict |= {"step": None, "action": None, "false": [], "changed_by": {}}
    actions: list[str] = []
    problem = Problem(domain, inputs, domain_options)
    try:
        with users_prints_aside(as_json):
            if _is_policy(plan_file):
                found, figures = _appraise_policy(problem.load(), plan_file)
            else:
                rules, maximize = _referee(problem)
                actions = read_plan(plan_file, rules)
                found = _appraise(rules, actions, plan_file)
                figures = worth(found["cost"], found.get("metric"), maximize)
                found |= {"value": -found["cost"]} if maximize else {}
    except InvalidPlan as error:
        verdict |= {"reason": str(error), "step": error.step, "action": error.action}
        verdict["false"] = [one.text for one in error.false]
        verdict["changed_by"] = {one.text: one.changed_by for one in error.false}
        lines = [f"Invalid: {error}{'' if str(error).endswith('?') else '.'}"]
        lines += [_history(one, actions) for one in error.false]
    else:
        verdict |= {"valid": True, **found}
        lines = [f"Valid: {figures}.", *verdict["notes"]]
    click.echo(json.dumps(verdict, default=float) if as_json else "\n".join(map(plain, lines)))
    sys.exit(0 if verdict["valid"] else VIOLATION)


def _referee(problem: Problem) -> tuple[Any, bool]:
    """An object with `validate(actions)`, and whether its costs are minus rewards."""
    if (referee := problem.referee()) is not None:
        return referee, False
    if is_uncertain(domain := problem.load()):
        raise InputError("this problem has uncertain actions, so give --plan a policy that `solve --plan-file` saved")
    # A method `validate` of a user's domain may mean anything else.
    return domain if isinstance(domain, PackedDomain) else Replay(domain), has_rewards(domain)


def _appraise(rules: Any, actions: list[str], plan_file: str) -> dict[str, Any]:
    # A referee's input errors are about the plan; those of a replay are about the user's domain.
    with nullcontext() if isinstance(rules, Replay) else naming(plan_file):
        return dict(rules.appraise(actions)) if hasattr(rules, "appraise") else {"cost": rules.validate(actions)}


def _is_policy(file: str) -> bool:
    """A pipe can be read only once, so it is taken for a plan."""
    from plansearch.policies.files import is_policy_file

    return os.path.isfile(file) and is_policy_file(file)  # noqa: PTH113 (Path raises if a word is too long)


def _appraise_policy(domain: Any, file: str) -> tuple[dict[str, Any], str]:
    """The figures of a saved policy, computed afresh, as data and in words."""
    from plansearch.policies import evaluation, files, policy

    found = evaluation.evaluate(domain, files.load_policy(file, domain))
    if found.value is None:
        hint = "; it has no action for the start" * (found.states == 1)
        raise InvalidPlan(f"the policy never reaches a goal{hint}")
    return {"success": found.success, "value": found.value}, policy.worth(found.success, found.value)


def _history(false: FalseCondition, actions: list[str]) -> str:
    step = false.changed_by
    changes = [f"by step {step}, {actions[step - 1]}"] if step else []
    changes += [] if false.set_at is None else [f"by a timed literal at time {false.set_at}"]
    past = f"was last changed {', and '.join(changes)}" if changes else "has been false since the start"
    return f"  {false.text} {past}{': ' if false.values else ''}{false.values}."
