"""What Python can reach when compiled code asks it something. The answer is remembered, so none of that may change.

All of it must be listed here: data, functions that only compute, and the user's own code and objects, through which
the walk goes on. A queue, a file, an iterator or a source of random numbers is not. Data can change too, so whatever
any of the code is able to change is compared with what it was after each call.
"""

import builtins
import dis
import importlib
import inspect
import sys
import weakref
import zlib
from array import array
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from plansearch.native.data import is_array, is_same
from plansearch.native.kinds import is_generated
from plansearch.native.translation.source import is_compiled, is_users, nested, unwrapped

LISTED = {  # modules whose functions and classes only compute
    *("abc", "array", "attr", "attrs", "binascii", "bisect", "builtins", "cmath", "collections", "contextlib", "copy"),
    *("dataclasses", "decimal", "enum", "fractions", "functools", "hashlib", "heapq", "itertools", "json", "math"),
    *("numbers", "numpy", "operator", "re", "reprlib", "statistics", "string", "struct", "types", "typing", "zlib"),
}
LEFT_OUT = {"print", "input", "open", "breakpoint", "id", "eval", "exec", "setattr", "delattr"}
LEFT_OUT |= {"getattr", "attrgetter", "methodcaller", "globals", "vars", "__import__"}  # they evade the walk
CHANGING = {name for cls in (list, set, OrderedDict, deque) for name in dir(cls) if not name.startswith("_")}
CHANGING -= {*dir(tuple), *dir(frozenset), *dir(MappingProxyType)}
CHANGING |= {"subtract", "__setitem__", "__delitem__", "__setattr__"}
CHANGING |= {"fill", "put", "partition", "resize", "copyto", "place", "putmask", "at", "fill_diagonal"}  # NumPy's
STORING = "STORE_ATTR", "STORE_GLOBAL", "STORE_DEREF", "DELETE_"
STORING_ITEMS = "STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR"
IN_PLACE = {"+=": "__iadd__", "-=": "__isub__", "*=": "__imul__", "|=": "__ior__", "&=": "__iand__", "^=": "__ixor__"}
ANYHOW = "__class__"  # among the changes, it stands for one of any class
OTHERWISE = ""  # and this for one that no list, set, deque or dict has
CHANGING_MODULES = {"heapq": "append", "bisect": "append", "operator": ANYHOW}
ATTRIBUTES = "LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "STORE_ATTR", "IMPORT_FROM"
MAKERS = {"__new__", "__init__", "__post_init__", "__attrs_post_init__"}
COPYING = {"__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"}  # only by `copy`
ATOMS = {int, float, bool, complex, str, bytes, range, type(None)}


class Foreign(Exception):
    """It names what is not listed."""


class Reach:
    """Attributes are followed by the `names` that occur in any of the code. What `outer` has is not walked again."""

    def __init__(self, outer: "Reach | None" = None) -> None:
        self.names: set[str] = outer.names if outer else set()
        self.changes: set[str] = set()  # the methods by which the code may change something
        self._seen: dict[int, Any] = {}
        self._outer: dict[int, Any] = outer._seen if outer else {}
        self._owners: dict[int, tuple[Any, set[str]]] = {}  # each with the names that were followed
        self._waiting: list[Any] = []
        self._watched: dict[type | None, list[tuple[Callable[[], list[Any]], list[Any]]]] = {}

    def walk(self, *values: Any) -> None:
        self._waiting += values
        while self._waiting:
            while self._waiting:
                value = self._waiting.pop()
                if not (type(value) in ATOMS or id(value) in self._seen or id(value) in self._outer):
                    self._seen[id(value)] = value
                    self._visit(value)
            for owner, followed in list(self._owners.values()):
                for name in self.names - followed:
                    followed.add(name)
                    self._follow(owner, name)

    def is_unchanged(self, changes: Collection[str] = (ANYHOW,)) -> bool:
        """A container that has none of those methods is not looked at, for it may be large."""
        classes = [cls for cls in self._watched if cls is None or any(hasattr(cls, name) for name in changes)]
        try:
            return all(is_same(read(), before) for cls in classes for read, before in self._watched[cls])
        except (KeyError, AttributeError, ValueError):
            return False

    def _watch(self, read: Callable[[], Iterable[Any]], container: type | None = None) -> None:
        self._watched.setdefault(container, []).append((lambda: list(read()), now := list(read())))
        self._waiting += now

    def _visit(self, value: Any) -> None:
        if unwrapped(value) is not value:
            self._waiting.append(unwrapped(value))
        elif is_compiled(value):
            self._visit_function(value)
        elif isinstance(value, partial):
            self._waiting += [value.func, value.args, *value.keywords.values()]
        elif isinstance(value, MethodType):
            self._waiting += [value.__func__, value.__self__]
        elif isinstance(value, property | cached_property | staticmethod | classmethod):
            self._waiting += [getattr(value, name, None) for name in ("fget", "func", "__func__")]
        elif type(value) is weakref.ref or value is weakref.ref:  # the views of networkx hold their graph so
            self._waiting += [] if isinstance(value, type) else [value()]
        elif isinstance(value, ModuleType):
            self._own(value)
        elif inspect.isroutine(value):
            self._visit_foreign_function(value)
        elif not hasattr(type(value), "compiled_index"):  # a cost table never changes
            self._visit_object(value)

    def _visit_function(self, function: FunctionType) -> None:
        constants = (each for code in nested(function.__code__) for each in code.co_consts)
        if any("out" in each for each in constants if isinstance(each, tuple)):  # as NumPy's keyword
            self.changes.add(OTHERWISE)
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        self._waiting += [function.__defaults__, *(function.__kwdefaults__ or {}).values()]
        for cell in (cell for name, cell in cells if name != "__class__"):
            with suppress(ValueError):  # it has no value yet
                self._watch(lambda cell=cell: [cell.cell_contents])  # type: ignore[misc]
        for step, following in pairwise(_steps(function.__code__)):
            if step.opname in ATTRIBUTES:
                self.names.add(step.argval)
                self.names |= {step.argval + "="} if step.opname == "STORE_ATTR" else set()
                self.changes |= {step.argval} & CHANGING
            elif step.opname == "IMPORT_NAME":
                with suppress(ImportError, ValueError):
                    self._waiting += [importlib.import_module(step.argval), sys.modules[step.argval.split(".")[0]]]
            elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                self._visit_global(function, step.argval, following.argval if following.opname in ATTRIBUTES else None)
            if step.opname in STORING_ITEMS:
                self.changes.add("__setitem__")
            elif step.opname.startswith(STORING) or (step.opname == "BINARY_OP" and "=" in step.argrepr):
                self.changes.add(IN_PLACE.get(step.argrepr, OTHERWISE))

    def _visit_global(self, function: FunctionType, name: str, attribute: str | None) -> None:
        """Of `module.attribute` or `Class.attribute`, only the attribute is reached."""
        space = function.__globals__ if name in function.__globals__ else vars(builtins)
        value = space.get(name)
        if attribute and (isinstance(value, ModuleType) or (isinstance(value, type) and is_users(value))):
            self._follow(value, attribute)
        else:
            self._watch(lambda: [space.get(name)])

    def _visit_foreign_function(self, function: Any) -> None:
        owner = getattr(function, "__self__", None)
        if not isinstance(owner, ModuleType | None):
            self._waiting.append(owner)
            self.changes |= {function.__name__} & CHANGING
        elif hasattr(function, "__objclass__"):
            _require_listed(function.__objclass__)
        elif hasattr(function, "__name__") and not is_generated(function):
            _require_listed(function)
            self.names |= COPYING if function.__module__ == "copy" else set()
            self._waiting.append(getattr(function, "__wrapped__", None))
            self.changes |= {function.__name__} & CHANGING
            if change := CHANGING_MODULES.get(str(function.__module__).lstrip("_")):
                self.changes.add(change)

    def _visit_object(self, value: Any) -> None:
        """Or a class, which may be called."""
        if isinstance(value, Iterator):
            raise Foreign("an iterator")
        for cls in _class_of(value).__mro__:
            if not is_users(cls):
                _require_listed(cls)
                continue
            special = {name: each for name, each in vars(cls).items() if name[:2] == "__" and inspect.isroutine(each)}
            uncalled = COPYING if isinstance(value, type) else COPYING | MAKERS
            self._waiting += [each for name, each in special.items() if name not in uncalled]
        if isinstance(value, tuple | frozenset):
            self._waiting += value
        elif isinstance(value, defaultdict):  # reading it may add keys
            self._waiting += [value.default_factory, *(keys := list(value))]
            self._watch(lambda: map(value.get, keys), type(value))
        elif isinstance(value, dict | MappingProxyType):
            self._watch(lambda: chain(value, value.values()), type(value) if isinstance(value, dict) else dict)
        elif isinstance(value, list | set | deque):
            self._watch(lambda: value, type(value))
        elif is_array(value) and value.dtype.hasobject:
            self._watch(lambda: value.flat)
        elif is_array(value) or isinstance(value, bytearray | array):
            self._watch(lambda: [zlib.crc32(value.tobytes() if is_array(value) else value)])
        if is_users(value) if isinstance(value, type) else type(value).__module__ != "builtins":
            self._own(value)

    def _own(self, owner: Any) -> None:
        """`__new__` is called on a class, and so is not reached through an instance."""
        self._owners.setdefault(id(owner), (owner, set() if isinstance(owner, type) else {"__new__"}))

    def _follow(self, owner: Any, name: str) -> None:
        if isinstance(owner, ModuleType) and name in dir(owner):
            getattr(owner, name, None)  # it may be imported only now, as numpy.random is
        for space in [getattr(owner, "__dict__", {}), *map(vars, filter(is_users, _class_of(owner).__mro__))]:
            if name.endswith("="):  # it is assigned to
                self._waiting.append(getattr(space.get(name[:-1]), "fset", None))
            elif inspect.ismemberdescriptor(found := space.get(name)):
                self._watch(lambda: [getattr(owner, name, None)])
            elif name == "__dict__" and not isinstance(owner, type | ModuleType):
                self._waiting.append(getattr(owner, name, None))
            elif name in space:
                self._watch(lambda space=space: [space[name]])  # type: ignore[misc]
                self._waiting += [_class_of(owner)] * isinstance(found, classmethod)  # it may make one


def _class_of(value: Any) -> type:
    return value if isinstance(value, type) else type(value)


def _require_listed(code: Any) -> None:
    module = str(code.__globals__.get("__name__") if isinstance(code, FunctionType) else code.__module__)
    is_listed = module.partition(".")[0].lstrip("_") in LISTED and not module.startswith("numpy.random")
    if not is_listed or code.__name__ in LEFT_OUT:
        raise Foreign(f"{module}.{code.__name__}".removeprefix("builtins.").lstrip("_"))


@lru_cache(maxsize=256)
def _steps(code: CodeType) -> list[dis.Instruction]:
    return [step for part in nested(code) for step in dis.get_instructions(part)]
