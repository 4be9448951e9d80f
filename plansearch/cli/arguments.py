"""Arguments and options that several verbs share."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from plansearch.plugins import DomainPlugin, Option, load_plugin, plugin_names

Function = TypeVar("Function", bound=Callable[..., Any])


class DomainCommand(click.Command):
    """A verb with the argument DOMAIN, which also takes the options of the domain that is named.

    Its function gets those that were given as `domain_options`: their text, by name.
    """

    def options_of(self, plugin: DomainPlugin) -> Sequence[Option]:
        return plugin.options

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        name = next((word for word in args if word.lower() in plugin_names()), None)
        given: dict[str, str] = {}
        options = self.options_of(load_plugin(name)) if name else ()
        ctx.meta["domain options"] = [_as_click_option(option, given) for option in options]
        self._refuse_repeats(ctx, args)
        rest = super().parse_args(ctx, args)
        ctx.params["domain_options"] = given
        return rest

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*ctx.meta.get("domain options", ()), *super().get_params(ctx)]

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Click would keep the last value without a word."""
        _, _, mentioned = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(mentioned).items():
            if times > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                raise click.UsageError(f"{' / '.join(option.opts)} is given {times} times, but takes one value", ctx)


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


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else.")
