"""Telling an exception in a user's code from one in ours, and showing only the user's frames."""

import os
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plansearch.errors import DomainError
from plansearch.wording import brief

PACKAGE = Path(__file__).parents[1]
USER_CODE_NOTE = "raised in your "
FRAME = re.compile(r'^ *File "(.*)", line (\d+).*', re.MULTILINE)
USERS_FILES: set[str] = set()  # those that `load_reference` ran


def require_methods(domain: object, *moves: str) -> None:
    """`moves` are those that it needs beside `initial_state` and `is_goal`."""
    if isinstance(domain, type):
        raise DomainError(f"{domain.__name__} is a class; pass an instance, as in {domain.__name__}()")
    if missing := [name for name in ("initial_state", *moves, "is_goal") if not callable(getattr(domain, name, None))]:
        raise DomainError(f"{brief(domain)} is not a domain: it has no method {' or '.join(missing)}")
    if getattr(domain, "maximise", None) is True and not hasattr(domain, "maximize"):
        raise DomainError(f"{type(domain).__name__} sets `maximise`, which would be ignored; spell it `maximize`")
    if isinstance(text := getattr(domain, "maximize", None), str):  # as a command line gives it
        raise DomainError(f"`maximize` is True or False, but {type(domain).__name__} has the string {brief(text)}")


def blame_user(error: Exception, culprit: str) -> None:
    """Note on `error` that it arose in the user's `culprit`, such as "heuristic, at the state 3"."""
    if not is_blamed_on_user(error):
        error.add_note(USER_CODE_NOTE + culprit)


@contextmanager
def users_code(culprit: str) -> Iterator[None]:
    """Blame the user for any exception in the block."""
    try:
        yield
    except Exception as error:
        blame_user(error, culprit)
        raise


def is_blamed_on_user(error: BaseException) -> bool:
    return any(note.startswith(USER_CODE_NOTE) for note in getattr(error, "__notes__", ()))


def is_users_file(filename: str) -> bool:
    """Whether a traceback's file is one that was loaded for the user."""
    return filename in USERS_FILES


def is_users_fault(error: BaseException) -> bool:
    frames = traceback.extract_tb(error.__traceback__)
    return is_blamed_on_user(error) or any(is_users_file(frame.filename) for frame in frames)


def users_traceback(error: BaseException) -> str:
    """The traceback from where plansearch last called out, with the note about the state at hand."""
    report = traceback.TracebackException.from_exception(error)
    frames = list(report.stack)
    first_ours = next((index for index, frame in enumerate(frames) if is_ours(frame.filename)), 0)
    theirs = [frame for frame in frames[first_ours:] if not is_ours(frame.filename)]
    while theirs and _is_plumbing(theirs[0].filename):
        del theirs[0]
    report.stack = traceback.StackSummary.from_list(theirs)
    return "".join(report.format())


def failure_line(message: str) -> str:
    """Of a printed traceback, the exception and the user's last line. Of any other message, the last line."""
    if not (frames := list(FRAME.finditer(message))) or "Fatal Python error" in message:
        return (message.splitlines() or [""])[-1]
    exception = next((line for line in message[frames[-1].end() :].splitlines() if line[:1].strip()), "")
    libraries = str(Path(os.__file__).parent), "<"
    own = [each for each in frames if not each[1].startswith(libraries) and "-packages" not in each[1]]
    file, line = (own or frames)[-1].groups()
    return f"{exception} ({short_path(file)}:{line})"


def short_path(file: str) -> str:
    """A file's name from the current folder, if it is under that."""
    return file.removeprefix(f"{Path.cwd()}{os.sep}")


def is_ours(filename: str) -> bool:
    # Compiled modules report the relative path that they were built from.
    return Path(filename).is_relative_to(PACKAGE) or filename.startswith(("plansearch/", "build/"))


def _is_plumbing(filename: str) -> bool:
    """Whether a frame belongs to a library through which we call the user's code."""
    return not is_users_file(filename) and bool({"click", "hypothesis", "contextlib.py"} & set(Path(filename).parts))
