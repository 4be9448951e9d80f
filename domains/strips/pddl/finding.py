"""Finding problem files, and the domain file of each, in folders laid out like the competitions'.

A problem's domain is in its own file, or beside it or, if no domain is, one folder up.
"""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from plansearch.errors import InputError
from plansearch.files import read_text
from plansearch.plugins import Found

HEADER = re.compile(r"\(\s*define\s*\(\s*(domain|problem)\b")
OPENING = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|;[^\r\n]*+)*+\(\s*(?:define\s*\(|in-package\b)", re.IGNORECASE)
OPENING_BYTES = 1 << 16
LEFT_OVER = re.compile(r"^[.#]|\.pddl.|(~|\.bak|\.orig)$", re.IGNORECASE)
KIND_WORDS = ("domain", "dom", "problem", "prob", "p", "pfile")


def find(word: str) -> Iterator[Found]:
    """The problem in a file, or those in a folder and below it. A domain file stands for none."""
    path = Path(word)
    if not path.exists():
        raise InputError(f"there is no file or folder {word}")
    defined_in = cache(lambda file: kinds_defined(read_text(file)))

    def is_domain(file: Path) -> bool:
        return defined_in(file) == {"domain"}

    for file in _pddl_files(path, "**/*") if path.is_dir() else [path]:
        if not is_domain(file):
            folders = file.parent, Path(os.path.normpath(file.parent / os.pardir))
            nearest = (list(filter(is_domain, _pddl_files(folder, "*"))) for folder in folders)
            domain = file if "domain" in defined_in(file) else _choose(file, next(filter(None, nearest), []))
            yield Found(f"{file.absolute().parent.name}/{file.stem}", (str(domain), str(file)))


def _choose(problem: Path, domains: list[Path]) -> Path:
    """The one whose name shares most: p01-airport.pddl takes p01-domain.pddl or domain_p01.pddl before domain.pddl."""
    words = _words(problem)
    fitting = [file for file in domains if _words(file) == words[: len(_words(file))]]
    if not fitting and len(domains) != 1:
        raise InputError(f"found no domain file for {problem}; name it domain.pddl or {problem.stem}-domain.pddl")
    return max(fitting or domains, key=lambda file: len(_words(file)))


def _pddl_files(folder: Path, pattern: str) -> list[Path]:
    """Less hidden files, and what editors keep of old ones, such as p01.pddl~ or p01.pddl.bak."""
    files = [file for file in folder.glob(pattern) if file.is_file()]
    return sorted(
        file for file in files if file.suffix.lower() == ".pddl" or (not LEFT_OVER.search(file.name) and is_pddl(file))
    )


def is_pddl(file: Path) -> bool:
    """Whether it begins as PDDL does. A pipe is not asked, since it can be read only once."""
    if not (file.is_file() and os.access(file, os.R_OK)):
        return False
    with file.open("rb") as stream:
        return bool(OPENING.match(stream.read(OPENING_BYTES)))


def kinds_defined(text: str) -> set[str]:
    """Of "domain" and "problem", those that the text defines."""
    return set(HEADER.findall(re.sub(";.*", "", text.lower())))


def _words(file: Path) -> list[str]:
    """The words and numbers in a file's name, less those that only say what kind of file it is."""
    return [word for word in re.findall(r"[a-z]+|[0-9]+", file.stem.lower()) if word not in KIND_WORDS]
