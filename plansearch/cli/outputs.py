"""The files that a verb writes. None replaces an input or another output, and no old one passes for this run's."""

import os
import sys
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from plansearch.errors import InputError
from plansearch.files import FilePath, check_writable, is_stream, naming, writing
from plansearch.solving import Problem
from plansearch.user_code.loading import is_reference, split_reference

IS_INPUT = "this file is an input; writing to it would destroy it"
# What tells an earlier plan, picture or table from a file that was named by mistake.
OUTPUT_SUFFIXES = (".plan", ".html", ".svg", ".pdf", ".tex")
OUTPUT_MARKS = (b"; cost = ", b"Matplotlib", b"problem,configuration,", b"| configuration |", b"| heuristic |")
MARKED_BYTES = 400
STANDARD_STREAMS = ("/dev/stdout", "/dev/stderr")  # which the shell may have sent to a file

_watched: dict[Hashable, tuple[str, bytes | None]] = {}  # each old output's name, and its content if it was removed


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
def replacing(outputs: Iterable[str | None], inputs: Iterable[FilePath]) -> Iterator[None]:
    """Surround the work that makes `outputs`, so that afterwards each is new or absent.

    An earlier run's output goes at once, as this run may be killed. Any other file stays until the work has
    succeeded: it may be a misplaced argument. Either kind is an input after all if a user's code opens it, and is kept.
    """
    others = {}
    for file in check_outputs(outputs, inputs):
        if is_earlier_output(file):
            content = Path(file).read_bytes()
            _remove(file)
            _watch_for_reading(file, content)
        elif Path(file).exists():
            _watch_for_reading(file)
            others[file] = _version(file)
    try:
        yield
    finally:
        _watched.clear()
    for file, version in others.items():
        if Path(file).exists() and _version(file) == version:
            _remove(file)


def _identity(file: FilePath) -> Hashable:
    """The same for all names of one file, through links of either kind."""
    try:
        status = Path(file).stat()
    except OSError:
        return os.path.realpath(file)
    return status.st_dev, status.st_ino


def _version(file: str) -> Hashable:
    return _identity(file), Path(file).stat().st_mtime_ns


def is_earlier_output(file: str) -> bool:
    """Whether the file is there, and plainly a plan, a picture or a table."""
    if not Path(file).exists():
        return False
    with naming(file), Path(file).open("rb") as stream:
        head = stream.read(MARKED_BYTES)
        stream.seek(max(Path(file).stat().st_size - MARKED_BYTES, 0))
        ends = head + stream.read()
    return file.lower().endswith(OUTPUT_SUFFIXES) or any(mark in ends for mark in OUTPUT_MARKS)


def _remove(file: str) -> None:
    with naming(file):
        Path(file).resolve().unlink()


def _watch_for_reading(file: str, removed_content: bytes | None = None) -> None:
    _add_audit_hook()
    _watched[_identity(file)] = file, removed_content


@cache
def _add_audit_hook() -> None:
    """Outputs are written under another name and then renamed, so whoever opens one takes it for an input."""

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not _watched or isinstance(arguments[0], int):
            return
        if found := _watched.get(_identity(os.fsdecode(arguments[0]))):
            file, removed_content = found
            if removed_content is not None:
                with writing(file) as stream:
                    stream.write(removed_content)
            raise InputError(IS_INPUT, file)

    sys.addaudithook(refuse)
