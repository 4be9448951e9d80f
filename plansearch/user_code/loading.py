"""Loading `FILE.py:NAME` from a user's Python file."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from plansearch.errors import InputError
from plansearch.files import read_text
from plansearch.user_code.blame import USERS_FILES, users_code
from plansearch.wording import did_you_mean

# One module for each text of each file, so that a domain and a heuristic from one file share its classes.
_MODULES: dict[tuple[Path, str], ModuleType] = {}


def split_reference(reference: str) -> tuple[str, str | None]:
    """`FILE.py:NAME` as the file and the name; any other word as itself and None."""
    file, _, name = reference.rpartition(":")
    return (file, name) if file.lower().endswith(".py") else (reference, None)


def is_reference(word: str) -> bool:
    """Whether `word` names a Python file, with or without a name in it."""
    return split_reference(word)[0].lower().endswith(".py")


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
    path, source = Path(file).resolve(), read_text(file)
    if (path, source) not in _MODULES:
        module = ModuleType(f"plansearch_user_{len(_MODULES)}_{path.stem}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # so that it can import its neighbours
        with users_code(f"file {file}"):
            _execute(source, module)
        _MODULES[path, source] = module
        USERS_FILES.add(str(path))
    return _MODULES[path, source]


def _execute(source: str, module: ModuleType) -> None:
    try:
        exec(compile(source, str(module.__file__), "exec"), vars(module))
    except SystemExit as error:
        raise RuntimeError('the file exits when imported; put that under `if __name__ == "__main__":`') from error
