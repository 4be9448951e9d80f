"""`plansearch lint`."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

import click
from attrs import asdict

from plansearch.cli.arguments import DomainCommand, json_option, problem_arguments
from plansearch.cli.failures import VIOLATION, print_answer
from plansearch.errors import InputError
from plansearch.plugins import Finding, Linter, load_plugin
from plansearch.user_code.loading import is_reference
from plansearch.wording import plain

MAX_SHOWN = 10  # of one check: a domain that a program wrote may have thousands


@click.command("lint", cls=DomainCommand, short_help="Point out the likely slips in a model.")
@problem_arguments
@json_option
def command(domain: str, inputs: tuple[str, ...], domain_options: dict[str, str], as_json: bool) -> None:
    """Point out what is legal in a model, but probably a slip. Exits with 1 if there is any.

    The problem may be left out, though more is found with it.

    \b
    Example:
      plansearch lint strips examples/pddl/blocks/domain.pddl examples/pddl/blocks/problem.pddl
    """
    if is_reference(domain) or not isinstance(plugin := load_plugin(domain), Linter):
        raise InputError(f"the domain {domain} has no lint; `plansearch check` tests a domain and its heuristic")
    if domain_options or not 1 <= len(inputs) <= len(plugin.inputs):
        first, *others = plugin.inputs
        raise InputError(f"lint {domain} takes {' '.join([first, *(f'[{name}]' for name in others)])}, and no more")
    findings = list(plugin.lint(*inputs))
    if as_json:
        print_answer(json.dumps({"findings": [asdict(finding) for finding in findings]}))
    else:
        print_answer("\n".join(_lines(findings)) or "No findings.")
    sys.exit(VIOLATION if findings else 0)


def _lines(findings: Sequence[Finding]) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for finding in findings:
        counts[finding.check] += 1
        if counts[finding.check] <= MAX_SHOWN:
            yield plain(finding)
    for check, count in counts.items():
        if count > MAX_SHOWN:
            yield f"and {count - MAX_SHOWN} more [{plain(check)}], which --json lists"
