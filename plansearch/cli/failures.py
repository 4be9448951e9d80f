"""What the user sees when something goes wrong, and the exit code that goes with it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from plansearch.errors import InputError
from plansearch.user_code.blame import is_users_fault, users_traceback
from plansearch.wording import plain

VIOLATION, BAD_INPUT, USER_CODE, INTERNAL, INTERRUPTED = 1, 2, 3, 4, 130


@contextmanager
def reporting_failures() -> Iterator[None]:
    try:
        yield
    except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
        raise
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        sys.exit(INTERRUPTED)
    except InputError as error:
        click.echo(f"error: {plain(error)}", err=True)
        sys.exit(BAD_INPUT)
    except Exception as error:
        if is_users_fault(error):
            click.echo(users_traceback(error), err=True, nl=False)
            sys.exit(USER_CODE)
        sys.excepthook(type(error), error, error.__traceback__)
        click.echo("This is an internal error of plansearch. Please report it, with the input.", err=True)
        sys.exit(INTERNAL)
