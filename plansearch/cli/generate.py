"""`plansearch generate`."""

import click

from plansearch.cli.arguments import DomainCommand
from plansearch.cli.failures import print_answer
from plansearch.cli.outputs import check_outputs, input_files
from plansearch.errors import InputError
from plansearch.files import write_text
from plansearch.plugins import Generator, load_plugin, read_options
from plansearch.solving import Problem
from plansearch.user_code.loading import is_reference


@click.command("generate", cls=DomainCommand, options="generator_options")
@click.argument("domain")
@click.option("--seed", type=int, default=0, help="The same seed gives the same problem (default 0).")
@click.option("-o", "--out", metavar="FILE", help="Write the problem there, not to standard output.")
def command(domain: str, domain_options: dict[str, str], seed: int, out: str | None) -> None:
    """Make a random problem that has a plan.

    `plansearch generate DOMAIN --help` adds the options of that domain.

    \b
    Examples:
      plansearch generate racetrack --kind maze --size 100 --seed 7 --out maze.json
      plansearch generate grid --size 40 --out floor.txt
    """
    plugin = None if is_reference(domain) else load_plugin(domain)
    if not isinstance(plugin, Generator):
        raise InputError(f"the domain {domain} has no generator")
    check_outputs([out], input_files(Problem(domain, (), domain_options)))
    text = plugin.generate(seed, **read_options(plugin.generator_options, domain_options))
    if out:
        write_text(out, text)
    else:
        print_answer(text.removesuffix("\n"))
