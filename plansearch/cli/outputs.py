"""The files that a verb writes. None replaces an input or another output, and no old one passes for this run's."""

import os
import re
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import click

from plansearch.errors import InputError
from plansearch.files import FilePath, check_writable, is_stream, naming, writing
from plansearch.problems.plan_files import QUOTED
from plansearch.solving import Problem
from plansearch.user_code.loading import is_reference, split_reference
from plansearch.view.figures import is_our_picture
from plansearch.wording import plain

IS_INPUT = "this file is an input; writing to it would destroy it"
WRITTEN_PLAN = rf"(?:{QUOTED}\n)?(?: *[^;\s].*\n)*+; cost = \S+ \((?:unit|general) cost\)\n".encode()
WRITTEN_POLICY = b'{"policy_format": '
MAX_OUTPUT_BYTES = 1 << 28  # a larger file is not read to see whose it is
STANDARD_STREAMS = ("/dev/stdout", "/dev/stderr")  # which the shell may have sent to a file

_guarded: dict[Hashable, str] = {}  # the outputs that exist already, by identity
_opened: list[str] = []  # those of them that somebody has tried to open


def input_files(problem: Problem, *code: str | None) -> list[str]:
    """The words of a command that may name a file that it reads. `code` is its heuristics and strategies."""
    values = [line for text in problem.options.values() for line in text.split("\n")]
    references = [word for word in (problem.domain, *code) if word and is_reference(word)]
    return [split_reference(word)[0] for word in (*problem.inputs, *values, *references)]


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[FilePath] = ()) -> list[str]:
    """Refuse what must not be written, before the work. Returns the outputs that are ordinary files."""
    files = [file for file in outputs if file is not None and not is_stream(file)]
    read, written = set(map(_identity, inputs)), set(map(_identity, STANDARD_STREAMS))
    for file in files:
        if file.startswith("--"):
            raise InputError(f"an option lacks its file's name, and took {plain(file)} for it")
        check_writable(file)
        # A user's module may be imported at any time, and from its cache, so that nobody opens it.
        is_module = is_reference(os.path.realpath(file)) and Path(file).exists()
        if _identity(file) in read or is_module:
            raise InputError(IS_INPUT, file)
        if _identity(file) in written:
            raise InputError("two outputs would go to this file", file)
        written.add(_identity(file))
    return files


@contextmanager
def guarding(outputs: Iterable[str | None], inputs: Iterable[FilePath]) -> Iterator[list[str]]:
    """Check `outputs`, and refuse one that a user's code opens in the block. Gives those that exist already."""
    old = [file for file in check_outputs(outputs, inputs) if Path(file).exists()]
    if old:
        _add_audit_hook()
    _guarded.update({_identity(file): file for file in old})
    try:
        yield old
        if _opened:
            raise InputError(IS_INPUT, _opened[0])
    finally:
        _guarded.clear()
        _opened.clear()


@contextmanager
def replacing(outputs: Iterable[str | None], inputs: Iterable[FilePath]) -> Iterator[None]:
    """Surround the work that writes `outputs`. If it ends well but leaves one out, ours of that name is removed."""
    with guarding(outputs, inputs) as old:
        versions = {file: _version(file) for file in old}
        yield
    for file in [file for file in old if Path(file).exists() and _version(file) == versions[file]]:
        if is_earlier_output(file):
            with naming(file):
                Path(file).resolve().unlink()
        else:
            click.echo(f"{plain(file)} is not from this run. It stays, since plansearch did not write it.", err=True)


@contextmanager
def provisionally(file: str | None, write: Callable[[str, Any], object]) -> Iterator[Callable[[Any], None] | None]:
    """Give a function that writes each better plan to `file` at once, so that even a kill leaves the best.

    If the input proves bad after all, that is undone. A stream gets no early writes.
    """
    if file is None or is_stream(file):
        yield None
        return
    before: list[bytes | None] = []

    def write_early(plan: Any) -> None:
        with suppress(InputError, OSError):  # a full disk must not cost the search; the last write reports it
            if not before:
                _guarded.pop(_identity(file), None)
                before.append(Path(file).read_bytes() if Path(file).exists() else None)
            write(file, plan)

    try:
        yield write_early
    except InputError:
        for content in before:
            if content is None:
                Path(file).resolve().unlink(missing_ok=True)
            else:
                with writing(file) as stream:
                    stream.write(content)
        raise


def is_earlier_output(file: str) -> bool:
    """Whether the file's content is a plan, a policy or a picture just as plansearch writes them."""
    try:
        content = Path(file).read_bytes() if Path(file).stat().st_size <= MAX_OUTPUT_BYTES else b""
    except OSError:
        return False
    return bool(re.fullmatch(WRITTEN_PLAN, content)) or content.startswith(WRITTEN_POLICY) or is_our_picture(content)


def _identity(file: FilePath) -> Hashable:
    """The same for all names of one file, through links of either kind."""
    try:
        status = Path(file).stat()
    except OSError:
        return os.path.realpath(file)
    return status.st_dev, status.st_ino


def _version(file: str) -> Hashable:
    return _identity(file), Path(file).stat().st_mtime_ns


@cache
def _add_audit_hook() -> None:
    """Outputs are written under another name and then renamed, so whoever opens one takes it for an input."""

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.rename" and _opened:  # the refusal to open was caught, as by `except Exception`
            raise InputError(IS_INPUT, _opened[0])
        if event != "open" or not _guarded or isinstance(arguments[0], int):
            return
        opened = _identity(os.fsdecode(arguments[0]))
        if opened in _guarded and opened == _identity(_guarded[opened]):  # a replaced file's number is used again
            _opened.append(_guarded[opened])
            raise InputError(IS_INPUT, _guarded[opened])

    sys.addaudithook(refuse)
