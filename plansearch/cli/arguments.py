"""Arguments and options that several verbs share."""

import os
import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeVar

import click

from plansearch import units
from plansearch.plugins import Option, is_plugin, load_plugin, plugin_for_file
from plansearch.user_code.loading import is_reference

Function = TypeVar("Function", bound=Callable[..., Any])


class DomainCommand(click.Command):
    """A verb with the argument DOMAIN, which also takes the options of the domain that is named.

    Its function gets those that were given as `domain_options`: their text, by name. `options` is the member of the
    plugin that lists them.
    """

    def __init__(self, *arguments: Any, options: str = "options", **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._member = options

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = [_with_level(word, following) for word, following in pairwise([*args, ""])]
        name = self._plugin_name(args)
        given: dict[str, str] = {}
        options = getattr(load_plugin(name), self._member, ()) if name else ()
        ctx.meta["domain options"] = [_as_click_option(option, given) for option in options]
        self._refuse_repeats(ctx, args)
        rest = super().parse_args(ctx, args)
        ctx.params["domain_options"] = given
        is_left_out = name and "inputs" in ctx.params and not is_plugin(ctx.params["domain"])
        if is_left_out and plugin_for_file(ctx.params["domain"]) == name:
            ctx.params |= {"domain": name, "inputs": (ctx.params["domain"], *ctx.params["inputs"])}
        return rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TypeError as error:
            if ctx.params.get("inputs") and is_reference(ctx.params["domain"]) and re.search(r"\bstr\b", str(error)):
                error.add_note("The inputs on a command line reach your code as strings; int() makes one a number.")
            raise

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*ctx.meta.get("domain options", ()), *super().get_params(ctx)]

    def _plugin_name(self, args: list[str]) -> str | None:
        """Which domain's options to expect. It is named, or known by the suffix of a file."""
        valued = {
            name for each in self.params if isinstance(each, click.Option) and not each.is_flag for name in each.opts
        }
        for before, word in pairwise(["", *args]):
            if before not in valued and not word.startswith("-"):
                if is_reference(word):
                    return None
                if name := word.lower() if is_plugin(word) else plugin_for_file(word):
                    return name
        return None

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Click would keep the last value without a word."""
        _, _, mentioned = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(mentioned).items():
            if times > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                raise click.UsageError(f"{' / '.join(option.opts)} is given {times} times, but takes one value", ctx)


def _with_level(word: str, following: str) -> str:
    """Click would take the domain or the file that follows a bare -v for its level."""
    if word not in ("-v", "--verbose") or following.isdigit():
        return word
    is_bare = is_plugin(following) or is_reference(following) or os.path.exists(following)  # noqa: PTH110 (any length)
    return "--verbose=1" if is_bare else word


def _as_click_option(option: Option, given: dict[str, str]) -> click.Option:
    def keep(_context: click.Context, _parameter: click.Parameter, value: str | tuple[str, ...] | None) -> None:
        if value not in (None, ()):
            given[option.name] = "\n".join(value) if isinstance(value, tuple) else str(value)

    metavar = "|".join(option.choices) or option.metavar
    return click.Option(
        [f"--{option.name}"],
        metavar=metavar,
        help=option.help,
        multiple=option.repeatable,
        callback=keep,
        expose_value=False,
    )


def problem_arguments(function: Function) -> Function:
    """DOMAIN [INPUTS]..."""
    return click.argument("domain")(click.argument("inputs", nargs=-1)(function))


def time_option(name: str, description: str) -> Callable[[Function], Function]:
    """An option that takes 90 or 5m, and gives seconds."""
    return click.option(name, type=units.seconds, metavar="TIME", help=f"Seconds, or as in 5m. {description}")


def memory_option(description: str) -> Callable[[Function], Function]:
    """`--memory-limit`, which takes 500 or 2G, and gives megabytes."""
    return click.option("--memory-limit", type=units.megabytes, metavar="SIZE", help=f"MB, or as in 2G. {description}")


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else.")
table_option = click.option(
    "--table",
    "tables",
    multiple=True,
    metavar="FILE",
    help="Write the table as Markdown (.md) or LaTeX (.tex). Repeats.",
)
jit_option = click.option("--jit", is_flag=True, help="Run your own domain as machine code.")
