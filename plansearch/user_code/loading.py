"""Loading `FILE.py:NAME` from a user's Python file."""

import glob
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from plansearch.errors import InputError
from plansearch.files import read_text
from plansearch.user_code.blame import users_code
from plansearch.user_code.folders import folder_at
from plansearch.wording import did_you_mean


def split_reference(reference: str) -> tuple[str, str | None]:
    """`FILE.py:NAME` as the file and the name; any other word as itself and None."""
    file, _, name = reference.rpartition(":")
    return (file, name) if file.lower().endswith(".py") else (reference, None)


def is_reference(word: str) -> bool:
    """Whether `word` names a Python file, with or without a name in it."""
    return split_reference(word)[0].lower().endswith(".py")


def is_pattern(word: str) -> bool:
    """Whether `word` is a reference with `*`, `?` or `[...]` in place of a part of its file's name."""
    file = split_reference(word)[0]
    return is_reference(word) and glob.escape(file) != file and not os.path.lexists(file)


def expand_pattern(word: str) -> list[str]:
    """The references that a pattern such as `class/*/proj1.py:h` stands for, in order; any other word alone."""
    if not is_pattern(word):
        return [word]
    pattern = split_reference(word)[0]
    if files := sorted(glob.glob(pattern, recursive=True)):  # noqa: PTH207 (Path takes no absolute pattern)
        return [file + word.removeprefix(pattern) for file in files]
    raise InputError("no file matches this pattern", pattern)


def load_reference(reference: str) -> Any:
    """Run the file, once, and return what it calls NAME."""
    file, name = split_reference(reference)
    module = _load_module(file)
    if name and hasattr(module, name):
        return getattr(module, name)
    own = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
    defined = f"it defines {', '.join(own)}" if own else "it defines no function or class"
    if not name:
        raise InputError(f"say which name to use, as in {file}:NAME; {defined}", file)
    raise InputError(f"nothing is called {name} ({defined}){did_you_mean(name, vars(module))}", file)


def _load_module(file: str) -> ModuleType:
    """One module for each text of each file, so that a domain and a heuristic from one file share its classes."""
    path, source = Path(file).resolve(), read_text(file)
    folder, key = folder_at(path.parent), (path.name, source)
    if key not in folder.loaded:
        is_edited = any(name == path.name for name, _ in folder.loaded)
        if is_edited or (module := folder.imported(path)) is None:
            module = folder.new_module(path)
            with users_code(f"file {file}"):
                _execute(source, module)
        folder.loaded[key] = module
    return folder.loaded[key]


def _execute(source: str, module: ModuleType) -> None:
    try:
        exec(compile(source, str(module.__file__), "exec"), vars(module))
    except SystemExit as error:
        raise RuntimeError('the file exits when imported; put that under `if __name__ == "__main__":`') from error
