"""The files that runs depend on. Each is read once: that content names a run, and is what the run sees."""

import ast
import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from importlib.machinery import all_suffixes
from pathlib import Path
from typing import Any

from attrs import field, frozen

from plansearch.errors import InputError
from plansearch.files import FilePath, naming
from plansearch.user_code.folders import RESERVED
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
        return sorted({name.partition(".")[0] for name in names} - RESERVED)

    def is_unchanged(self) -> bool:
        """Whether the file on disk is still this."""
        try:
            return _stamp(self.origin) == self.stamp
        except OSError:
            return False


class Sources:
    """Names problems and configurations by content, so that a moved file repeats no run and an edited one does.

    Keys are stored with the rows. Any change to how they are made repeats every user's runs.
    """

    def __init__(self) -> None:
        self._known: dict[str, Source] = {}
        self._copies: Counter[str] = Counter()

    def identify(
        self, words: Mapping[str, str], code: Sequence[str], values: Mapping[str, Any], include: Sequence[FilePath] = ()
    ) -> tuple[str, list[Source]]:
        """A key and the files behind it. `words` may name files, and `code` may name files that are run."""
        files = {role: self._read(split_reference(word)[0]) for role, word in words.items() if _is_file(role, word)}
        further = self._neighbours([self._read(split_reference(word)[0]) for word in code if is_reference(word)])
        further |= {f"include {index}": self._read(str(file)) for index, file in enumerate(include)}
        content: dict[str, Any] = {**values, **words, **{name: source.digest for name, source in further.items()}}
        for role, source in files.items():
            content[role] = [source.digest, source.path.suffix.lower(), split_reference(words[role])[1]]
        text = json.dumps(content, sort_keys=True)
        self._copies[text] += 1  # equal files under two names are two problems
        key = hashlib.sha256(f"{self._copies[text]} {text}".encode()).hexdigest()[:20]
        return key, [*files.values(), *further.values()]

    def _read(self, file: str, origin: Path | None = None) -> Source:
        if file not in self._known:
            origin = origin or Path(file).absolute()
            with naming(file):
                stamp = _stamp(origin)
                if stamp[0] > MAX_SOURCE_MB << 20:
                    raise InputError(f"the file is larger than the limit of {MAX_SOURCE_MB} MB")
                path = Path(os.path.normpath(Path(file).absolute()))
                self._known[file] = Source(path, origin, stamp, origin.read_bytes())
        return self._known[file]

    def _neighbours(self, scripts: Sequence[Source]) -> dict[str, Source]:
        """What `scripts` import from their folders, directly or not, by a name that does not depend on those."""
        folders = list(dict.fromkeys((each.path.parent, each.origin.resolve().parent) for each in scripts))
        found: dict[str, Source] = {}
        unread = list(scripts)
        while unread:
            for module in unread.pop().imports:
                for index, (folder, real_folder) in enumerate(folders):
                    for file in _module_files(real_folder, module):
                        if (name := f"{index}/{file}") not in found:
                            found[name] = self._read(str(folder / file), real_folder / file)
                            unread.append(found[name])
        return found


def _is_file(role: str, word: str) -> bool:
    is_name = role in ("domain", "strategy", "heuristic")
    return is_reference(word) or (not is_name and os.path.isfile(word))  # noqa: PTH113 (Path raises on a long word)


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    """The module's file or, of a package, all the code, relative to `folder`."""
    candidates = [folder / f"{module}{suffix}" for suffix in all_suffixes()]
    candidates += sorted(path for suffix in ("py", "so") for path in (folder / module).rglob(f"*.{suffix}"))
    return (path.relative_to(folder) for path in candidates if path.is_file())


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_ctime_ns
