"""The results file: JSON Lines, one row a line, which only ever grows."""

import errno
import json
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import Any

from attrs import asdict, fields_dict

from plansearch.bench.results.rows import Row
from plansearch.errors import InputError
from plansearch.files import FilePath, naming

FORMAT_FIELD, FORMAT = "bench_format", 1
OPENING = f'{{"{FORMAT_FIELD}": '.encode()
FIELDS = fields_dict(Row)
SCALARS = {name: each.type for name, each in FIELDS.items() if name not in ("inputs", "options")}


def read_rows(file: FilePath) -> list[Row]:
    """Every row of a results file, stale ones too, oldest first. A bench may be writing to it meanwhile."""
    with naming(file):
        return _parse(_without_torn_line(Path(file).read_bytes()))


class ResultsFile:
    """A results file that is open for appending, and the `rows` that it had."""

    def __init__(self, stream: FileIO) -> None:
        self._stream = stream
        stream.seek(0)
        content = stream.readall()
        whole = _without_torn_line(content)
        self.rows = _parse(whole)  # before any change: the file may be something else
        if whole != content:
            stream.truncate(len(whole))
        if whole and not whole.endswith(b"\n"):
            self._write(b"\n")

    def append(self, row: Row) -> None:
        """Add a row. Once this returns, the row survives a kill."""
        with naming(self._stream.name):
            self._write(json.dumps({FORMAT_FIELD: FORMAT, **asdict(row)}).encode() + b"\n")

    def _write(self, content: bytes) -> None:
        while content:
            content = content[os.write(self._stream.fileno(), content) :]


@contextmanager
def open_results(file: FilePath) -> Iterator[ResultsFile]:
    """Open or create a results file, and keep other benches out. The lock dies with the process."""
    with naming(file):
        stream = FileIO(file, "a+")
    with stream:
        with naming(file):
            _lock(stream)
            results = ResultsFile(stream)
        yield results


def _lock(stream: FileIO) -> None:
    """Some systems have no locks. Appending is safe without: at worst a run is done twice."""
    try:
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except ImportError:
        pass
    except BlockingIOError:
        raise InputError("another bench is writing to this file; wait for it, or choose another --out") from None
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
            raise


def _without_torn_line(content: bytes) -> bytes:
    """Drop the start of a row that a kill or a full disk cut short. A power cut may leave zeros after it."""
    last = content[content.rfind(b"\n") + 1 :]
    written = last.rstrip(b"\0")
    is_ours = written.startswith(OPENING) or (OPENING.startswith(written) and OPENING in content)
    if not is_ours:
        return content
    return content[: len(content) - len(last)] + (b"" if _decode(written) is None else written)


def _parse(content: bytes) -> list[Row]:
    lines = content.removeprefix(BOM_UTF8).splitlines()
    return [_row(_decode(line), number) for number, line in enumerate(lines, 1) if line.strip()]


def _decode(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _row(record: Any, line: int) -> Row:
    if not isinstance(record, dict) or FORMAT_FIELD not in record:
        raise InputError("this is not a row of `plansearch bench`, so the file is left as it is", line=line)
    if record[FORMAT_FIELD] != FORMAT:
        raise InputError(f"this row has format {record[FORMAT_FIELD]}, which needs a later plansearch", line=line)
    known = {name: value for name, value in record.items() if name in FIELDS}
    for name in ("problem", "configuration", "status", "problem_key", "configuration_key"):
        if name not in known:
            raise InputError(f'this row has no "{name}"', line=line)
    for name, value in known.items():
        if name in SCALARS and not _fits(value, SCALARS[name]):
            raise InputError(f'"{name}" cannot be {json.dumps(value)}', line=line)
    return Row(**known)


def _fits(value: object, kind: Any) -> bool:
    return isinstance(value, kind) or (isinstance(value, int) and isinstance(0.0, kind))
