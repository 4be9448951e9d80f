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
from plansearch.plugins import DomainPlugin, Finding, Linter, Option, load_plugin
from plansearch.wording import plain

MAX_SHOWN = 10  # of one check: a domain that a program wrote may have thousands


class LintCommand(DomainCommand):
    def options_of(self, plugin: DomainPlugin) -> list[Option]:
        return []


@click.command("lint", cls=LintCommand, short_help="Point out the likely slips in a model.")
@problem_arguments
@json_option
def command(domain: str, inputs: tuple[str, ...], domain_options: dict[str, str], as_json: bool) -> None:
    """Point out what is legal in a model, but probably a slip. Exits with 1 if there is any.

    The problem may be left out, though more is found with it.

    \b
    Example:
      plansearch lint strips examples/pddl/blocks/domain.pddl examples/pddl/blocks/problem.pddl
    """
    plugin = load_plugin(domain)
    if not isinstance(plugin, Linter):
        raise InputError(f"the domain {domain} has no lint")
    if not 1 <= len(inputs) <= len(plugin.inputs):
        first, *others = plugin.inputs
        raise InputError(f"lint {domain} takes {' '.join([first, *(f'[{name}]' for name in others)])}")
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
