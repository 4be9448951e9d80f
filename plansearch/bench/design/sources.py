"""The files that runs depend on. Each is read once: that content names a run, and is what the run sees."""

import ast
import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.machinery import all_suffixes
from pathlib import Path

from attrs import field, frozen

from plansearch.errors import InputError
from plansearch.files import naming
from plansearch.user_code.loading import is_reference, split_reference

MAX_SOURCE_MB = 256


@frozen(slots=False)
class Source:
    """A file as it was when the bench began. `path` is absolute; through links, it was read from `origin`."""

    path: Path
    origin: Path
    stamp: tuple[int, int]
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        """Line ends do not count, so that a checkout on another system repeats no run."""
        is_text = b"\0" not in self.content
        return hashlib.sha256(self.content.replace(b"\r\n", b"\n") if is_text else self.content).hexdigest()

    @cached_property
    def imports(self) -> list[str]:
        """The top-level modules that the file imports, anywhere in it."""
        try:
            nodes = list(ast.walk(ast.parse(self.content.decode("utf-8-sig", "replace"))))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return []  # the run will report it
        names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module and not node.level]
        return sorted({name.partition(".")[0] for name in names} - {"plansearch", *sys.stdlib_module_names})

    def is_unchanged(self) -> bool:
        """Whether the file on disk is still this."""
        try:
            return _stamp(self.origin) == self.stamp
        except OSError:
            return False

    def copy_under(self, root: Path) -> None:
        """Write the file to the same path in a tree that begins at `root`."""
        copy = Path(f"{root}{self.path}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(self.content)


class Sources:
    """Reads files, and remembers them."""

    def __init__(self) -> None:
        self._read: dict[str, Source] = {}

    def read(self, file: str, origin: Path | None = None) -> Source:
        """A file that must exist."""
        if file not in self._read:
            origin = origin or Path(file).absolute()
            with naming(file):
                stamp = _stamp(origin)
                if stamp[0] > MAX_SOURCE_MB << 20:
                    raise InputError(f"the file is larger than the limit of {MAX_SOURCE_MB} MB")
                path = Path(os.path.normpath(Path(file).absolute()))
                self._read[file] = Source(path, origin, stamp, origin.read_bytes())
        return self._read[file]

    def named_by(self, word: str) -> Source | None:
        """The file of `FILE.py:NAME`, or of a word that is the name of one."""
        file = split_reference(word)[0]
        exists = os.path.isfile(file)  # noqa: PTH113 (Path raises if a word is too long)
        return self.read(file) if exists or is_reference(word) else None

    def neighbours(self, scripts: Sequence[Source]) -> dict[str, Source]:
        """What `scripts` import from their folders, directly or not, by a name that does not depend on those."""
        folders = list(dict.fromkeys((each.path.parent, each.origin.resolve().parent) for each in scripts))
        found: dict[str, Source] = {}
        unread = list(scripts)
        while unread:
            for module in unread.pop().imports:
                for index, (folder, real_folder) in enumerate(folders):
                    for file in _module_files(real_folder, module):
                        if (name := f"{index}/{file}") not in found:
                            found[name] = self.read(str(folder / file), real_folder / file)
                            unread.append(found[name])
        return found


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    """The module's file or, of a package, all the code, relative to `folder`."""
    candidates = [folder / f"{module}{suffix}" for suffix in all_suffixes()]
    candidates += sorted(path for suffix in ("py", "so") for path in (folder / module).rglob(f"*.{suffix}"))
    return (path.relative_to(folder) for path in candidates if path.is_file())


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_ctime_ns
