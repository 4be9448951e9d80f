"""Each folder of users' files has its own modules, so that the `helpers.py` of two students never mix.

Python keeps one module for each name. Here a folder is a package with a private name, and the files in it get an
`__import__` that looks in that package first. That covers an import inside a function too, whenever it runs.
"""

import builtins
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from plansearch.user_code.blame import USERS_FILES

PLUGIN_GROUP = "plansearch.domains"
RESERVED = {"plansearch", *sys.stdlib_module_names}

_numbers = count()
_packages: dict[str, "Folder"] = {}  # by private name
_in_use: dict[Path, "Folder"] = {}
_fresh = False


class Folder:
    """The modules of one folder. `loaded` holds those that were named as files, by the file's name and text."""

    def __init__(self, path: Path) -> None:
        self.path, self.package = path, f"plansearch_user_{next(_numbers)}"
        self.loaded: dict[tuple[str, str], ModuleType] = {}
        self._shares = not _fresh
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._resolved: dict[str, str] = {}
        spec = ModuleSpec(self.package, None, is_package=True)
        spec.submodule_search_locations = [str(path)]
        sys.modules[self.package], _packages[self.package] = module_from_spec(spec), self
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        if str(path) not in sys.path:
            sys.path.append(str(path))  # for a module that is imported by a computed name

    def new_module(self, file: Path) -> ModuleType:
        """An empty module for a file of this folder, which its neighbours get if they import it."""
        module = ModuleType(f"{self.package}.{file.stem.replace('.', '_')}")
        module.__file__ = str(file)
        sys.modules[module.__name__] = module
        self.adopt(module)
        return module

    def imported(self, file: Path) -> ModuleType | None:
        """The module of a file that a neighbour has imported, and that was never named."""
        module = sys.modules.get(f"{self.package}.{file.stem}")
        return module if module and module.__spec__ and module.__file__ == str(file) else None

    def adopt(self, module: ModuleType) -> None:
        """Make a module, before it runs, import through this folder."""
        vars(module)["__builtins__"] = self._builtins
        USERS_FILES.add(str(module.__file__))

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top, dot, rest = name.partition(".")
        if level or top in RESERVED:
            return __import__(name, globals, locals, fromlist, level)
        real = self._resolved.get(top) or self._resolve(top)
        module = __import__(real + dot + rest, globals, locals, fromlist)
        self._resolved[top] = real
        return module if fromlist else sys.modules[real]

    def _resolve(self, name: str) -> str:
        """A neighbour, or else what is installed, a plugin's stand-in, or the neighbour of another named file."""
        if (spec := self._find(name)) and spec.origin:
            return self._name_of(spec)
        elsewhere = [entry for entry in sys.path if Path(entry).absolute() not in _in_use]
        installed = PathFinder.find_spec(name, elsewhere)
        if installed and installed.origin:
            return name
        if alias := module_aliases().get(name):
            return alias
        found = (each._name_of(spec) for each in (self, *_in_use.values()) if (spec := each._find(name)))
        return name if installed else next(found, name)

    def _find(self, name: str) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(self.path)])

    def _name_of(self, spec: ModuleSpec) -> str:
        """If the user's own program has imported this very file, its classes must be the same ones."""
        is_imported = spec.origin and getattr(sys.modules.get(spec.name), "__file__", None) == spec.origin
        return spec.name if is_imported and self._shares else f"{self.package}.{spec.name}"


def folder_at(path: Path) -> Folder:
    """The one folder with that resolved path."""
    if path not in _in_use:
        _in_use[path] = Folder(path)
    return _in_use[path]


@contextmanager
def fresh_modules() -> Iterator[None]:
    """In the block, users' files run anew and know nothing of those loaded before. Afterwards they are forgotten."""
    global _in_use, _fresh
    before, search_path = (_in_use, _fresh), list(sys.path)
    _in_use, _fresh = {}, True
    try:
        yield
    finally:
        packages = {folder.package for folder in _in_use.values()}
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]
            _packages.pop(name, None)
        (_in_use, _fresh), sys.path[:] = before, search_path


class _Finder:
    """Finds the modules inside a folder's package, as Python would, but for their loader."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in _packages else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        _packages[self.name.partition(".")[0]].adopt(module)
        super().exec_module(module)


@cache
def module_aliases() -> dict[str, str]:
    """The plugins' `module_aliases`: modules that stand in for those of a course."""
    from importlib.metadata import entry_points

    aliases: dict[str, str] = {}
    for entry in entry_points(group=PLUGIN_GROUP):
        with suppress(Exception):  # someone else's broken package must not hide the rest
            aliases |= getattr(entry.load(), "module_aliases", {})
    return aliases
