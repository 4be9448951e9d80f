"""What the names of one function stand for."""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from operator import is_
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any, NoReturn

from plansearch.errors import DomainError
from plansearch.native.operations.base import OURS
from plansearch.native.operations.data import DATA, dtypes_in

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
DYNAMIC: Any = object()  # stands for a value that is known only when the code runs
Assumptions = dict[object, Callable[[], bool]]  # tests of whether a name still stands for what it did
PYTHONS_OWN = ("int", "float", "bool", "len", "range", "round", "item", "index", "shape", "size", "ndim")


class Scope:
    """`objects` are the parameters that are known now, such as `self`. Compiled code has no variable for them."""

    def __init__(
        self, function: FunctionType, tree: ast.FunctionDef, objects: Mapping[str, Any], assumptions: Assumptions
    ) -> None:
        self.function, self.objects, self._assumptions = function, objects, assumptions
        self.file = function.__code__.co_filename
        self.stored = {node.id for node in own_nodes(tree) if isinstance(node, ast.Name) and is_store(node)}
        parameters = [each.arg for each in ast.walk(tree.args) if isinstance(each, ast.arg)]
        self.parameters = [name for name in parameters if name not in objects]
        self.variables = {*self.parameters, *self.stored}
        self.dtypes: dict[str, frozenset[str]] = {}  # by variable: the NumPy types that may reach it
        self._data_types: dict[int, tuple[Any, frozenset[str]]] = {}
        if rebound := self.stored & set(objects):
            self.refuse(tree, f"an assignment to {min(rebound)}", "use another name")

    def refuse(self, node: ast.AST, construct: str, advice: str) -> NoReturn:
        raise DomainError(f"jit cannot compile {construct}; {advice}", self.file, getattr(node, "lineno", None))

    def known(self, node: ast.AST) -> Any:
        """The value of a global, an attribute or the like; else `DYNAMIC`."""
        if isinstance(node, ast.Name) and node.id not in self.variables and not node.id.startswith(OURS):
            return self._assumed((id(self), node.id), lambda: self._look_up(node))
        if isinstance(node, ast.Call) and not node.args and self.known(node.func) is super:
            return super(self._look_up(ast.Name("__class__")), next(iter(self.objects.values())))
        if not isinstance(node, ast.Attribute) or (owner := self.known(node.value)) is DYNAMIC:
            return DYNAMIC
        is_of_data = owner is not None and not is_object(owner) and node.attr not in getattr(owner, "_fields", ())
        if is_of_data or self.getter(node):
            return DYNAMIC
        if not hasattr(owner, node.attr):
            self.refuse(node, ast.unparse(node), "there is no such attribute yet: set it in __init__")
        return self._assumed((id(owner), node.attr), lambda: getattr(owner, node.attr, DYNAMIC))

    def getter(self, node: ast.Attribute) -> Any:
        """The method behind `node`, if it is a property."""
        owner = self.known(node.value)
        found = inspect.getattr_static(type(owner), node.attr, None)
        return found.fget.__get__(owner) if isinstance(found, property) and found.fget else None

    def numpy_types(self, node: ast.AST) -> frozenset[str]:
        """The types of the NumPy numbers that `node` is computed from, as far as its text tells."""
        if isinstance(node, ast.Name) and node.id in self.variables:
            return self.dtypes.get(node.id, frozenset())
        if isinstance(node, ast.Name | ast.Attribute) and (value := self.known(node)) is not DYNAMIC:
            if id(value) not in self._data_types:  # it may be a large table
                self._data_types[id(value)] = value, frozenset(dtypes_in(value))
            return self._data_types[id(value)][1]
        if isinstance(node, ast.Attribute) and node.attr in PYTHONS_OWN:
            return frozenset()
        if isinstance(node, ast.Call) and (callee := self.known(node.func)) is not DYNAMIC:
            module = getattr(callee, "__module__", None) or ""
            if module == "math" or (module == "builtins" and callee.__name__ in PYTHONS_OWN):
                return frozenset()
        if isinstance(node, ast.Subscript):
            return self.numpy_types(node.value)
        if isinstance(node, COMPREHENSIONS):
            return self._mentioned_types(node)
        return frozenset().union(*map(self.numpy_types, ast.iter_child_nodes(node)))

    def note_assignment(self, target: ast.AST, dtypes: frozenset[str]) -> None:
        for node in ast.walk(target):
            if isinstance(node, ast.Name) and is_store(node):
                self.dtypes[node.id] = self.numpy_types(node) | dtypes

    def _assumed(self, key: object, fetch: Callable[[], Any]) -> Any:
        value = fetch()
        if key not in self._assumptions:
            self._assumptions[key] = partial(_is_unchanged, fetch, value, _mutable_parts(value))
        return value

    def _mentioned_types(self, comprehension: ast.AST) -> frozenset[str]:
        outer = self.variables
        self.variables = outer | {n.id for n in ast.walk(comprehension) if isinstance(n, ast.Name) and is_store(n)}
        try:
            return frozenset().union(*map(self.numpy_types, ast.iter_child_nodes(comprehension)))
        finally:
            self.variables = outer

    def _look_up(self, node: ast.Name) -> Any:
        function, name = self.function, node.id
        if name in self.objects:
            return self.objects[name]
        if name in function.__code__.co_freevars and function.__closure__:
            with suppress(ValueError):  # an empty cell
                return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
        names = function.__globals__ if name in function.__globals__ else vars(builtins)
        if name not in names:
            self.refuse(node, f"the name {name}", "it is not defined")
        return names[name]


def _mutable_parts(value: Any) -> list[tuple[list[Any], list[Any]]]:
    """Each list in `value`, with a copy. Arrays need none: they are read where they are."""
    if not isinstance(value, tuple | list):
        return []
    own = [(value, value.copy())] if isinstance(value, list) else []
    return own + [part for item in value if isinstance(item, tuple | list) for part in _mutable_parts(item)]


def _is_unchanged(fetch: Callable[[], Any], value: Any, lists: list[tuple[list[Any], list[Any]]]) -> bool:
    is_same = fetch() == value if isinstance(value, MethodType | BuiltinMethodType) else fetch() is value
    return is_same and all(len(now) == len(then) and all(map(is_, now, then)) for now, then in lists)


def is_object(value: Any) -> bool:
    """Whether `value` is used through its attributes or calls, not as data."""
    is_data = value is DYNAMIC or value is None or isinstance(value, (*DATA, Mapping, set, frozenset))
    return isinstance(value, ModuleType) or not is_data


def is_store(node: ast.Name) -> bool:
    return isinstance(node.ctx, ast.Store)


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes below `node`, but for those inside comprehensions, which have their own variables."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, COMPREHENSIONS):
            yield from own_nodes(child)


def maybe_unassigned(statements: list[ast.stmt], variables: set[str], assigned: set[str]) -> set[str]:
    """The `variables` that some path through `statements` reads before it assigns them. Adds to `assigned`."""
    risky: set[str] = set()

    def visit(*nodes: ast.AST) -> None:
        names = [each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)]
        stored = {name.id for name in names if is_store(name)}
        own = {n.id for node in nodes for n in [node, *own_nodes(node)] if isinstance(n, ast.Name) and is_store(n)}
        risky.update({name.id for name in names if not is_store(name)} & variables - assigned - (stored - own))
        assigned.update(own)

    for statement in statements:
        if isinstance(statement, ast.If):
            visit(statement.test)
            branches = set(assigned), set(assigned)
            risky |= maybe_unassigned(statement.body, variables, branches[0])
            risky |= maybe_unassigned(statement.orelse, variables, branches[1])
            assigned |= branches[0] & branches[1]
        elif isinstance(statement, ast.For | ast.While):
            visit(statement.iter if isinstance(statement, ast.For) else statement.test)
            targets = ast.walk(statement.target) if isinstance(statement, ast.For) else ()
            inside = assigned | {node.id for node in targets if isinstance(node, ast.Name)}
            risky |= maybe_unassigned(statement.body, variables, inside)
            risky |= maybe_unassigned(statement.orelse, variables, set(assigned))
        else:
            if isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Name):
                risky |= {statement.target.id} - assigned
            visit(statement)
            if isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue):
                assigned |= variables  # no path goes on from here
    # A flag is set by a statement, so a variable of `:=` cannot have one.
    return risky - {n.target.id for each in statements for n in ast.walk(each) if isinstance(n, ast.NamedExpr)}
