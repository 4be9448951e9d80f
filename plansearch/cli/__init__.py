"""The command line: one file a verb."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from plansearch.engine.build import is_compiled
from plansearch.version import VERSION

VERBS = ["solve", "check", "validate", "lint", "bench", "generate", "list"]


class Verbs(click.Group):
    """Imports only the verb that is asked for, and turns its exceptions into exit codes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return VERBS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"plansearch.cli.{cmd_name}").command if cmd_name in VERBS else None

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(50_000)  # by default Python looks for cycles every 700 objects, a tenth of all the imports
        from plansearch.cli.failures import reporting_failures
        from plansearch.cli.signals import signals_as_interrupts

        with signals_as_interrupts(), reporting_failures(as_json="--json" in ctx.args):
            return super().invoke(ctx)


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, message=f"plansearch %(version)s ({'compiled' if is_compiled() else 'interpreted'})")
def main() -> None:
    """Find plans, test heuristics and compare searches.

    \b
    Example:
      plansearch solve racetrack examples/tracks/bend.json --draw bend.png
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a locale need not have every letter of a user's names
    atexit.register(gc.freeze)  # Python's last collection would be a tenth of a small solve
