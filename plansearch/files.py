"""Reading and writing users' files, with errors that name the file."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from plansearch.errors import InputError

FilePath = str | os.PathLike[str]
MAX_FILE_MB = 64


def read_text(file: FilePath) -> str:
    """The text of a UTF-8 file, without a byte order mark and with "\\n" for every line end.

    A byte that is not UTF-8 becomes U+FFFD: harmless in a comment, and a reader's error elsewhere.
    """
    with naming(file):
        with Path(file).open(encoding="utf-8-sig", errors="replace") as stream:
            if os.fstat(stream.fileno()).st_size > MAX_FILE_MB << 20:
                raise InputError(f"the file is larger than the limit of {MAX_FILE_MB} MB")
            text = stream.read()
        if "\0" in text:
            raise InputError("this is not UTF-8 text; save the file as UTF-8")
        return text


def write_text(file: FilePath, text: str) -> None:
    """Write a UTF-8 file, wholly or not at all."""
    with writing(file) as stream:
        stream.write(text.encode("utf-8", "backslashreplace"))


@contextmanager
def writing(file: FilePath) -> Iterator[BinaryIO]:
    """A stream whose content replaces `file` when the block ends. After a failure the old file is as it was."""
    with naming(file):
        if is_stream(file):
            with Path(file).open("ab") as stream:
                yield stream
            return
        target = Path(os.path.realpath(file))  # a link stays a link
        draft = target.with_name(f".plansearch-{os.urandom(6).hex()}")
        try:
            with draft.open("xb") as stream:
                yield stream
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def is_stream(file: FilePath) -> bool:
    """Whether `file` is a device or a pipe, which can be written to but not replaced."""
    path = Path(file).absolute()
    is_descriptor = str(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or (os.path.exists(path) and not path.is_file() and not path.is_dir())  # noqa: PTH110


@contextmanager
def naming(file: FilePath) -> Iterator[None]:
    """Make system errors, and input errors that name no file, into input errors about `file`."""
    try:
        yield
    except OSError as error:
        raise InputError(error.strerror or str(error), file) from None
    except InputError as error:
        error.file = error.file or file
        raise


def kind_of(file: FilePath, noun: str, kinds: Collection[str]) -> str:
    """The suffix of an output's name, such as "png", which must be one of `kinds`."""
    if (kind := Path(file).suffix.lower()[1:]) not in kinds:
        *others, last = (f".{each}" for each in kinds)
        raise InputError(f"{noun}'s name must end in {', '.join(others)}{' or ' * bool(others)}{last}", file)
    return kind


def check_writable(file: FilePath) -> None:
    """Refuse an output file before the work that would fill it."""
    with naming(file):
        if is_stream(file):
            return
        target = Path(os.path.realpath(file))
        if target.is_dir() or not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
            raise InputError("cannot write here: it is a folder, or its folder is missing or read-only")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError("cannot write here: the file is read-only")
