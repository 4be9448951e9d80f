"""The syntax tree of a function that is running, and what its names are."""

import ast
import dis
import inspect
import linecache
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, lru_cache
from inspect import Parameter
from types import CodeType, FunctionType
from typing import Any

from plansearch.errors import DomainError
from plansearch.native.kinds import is_generated

# Whether these occur depends on the rest of the module, which a notebook compiles statement by statement.
INCIDENTAL = ("PUSH_NULL", "EXTENDED_ARG", "NOP")
NOT_COMPILED = "numpy", "plansearch", "attr", "attrs"
LIBRARY = "plansearch.native.library"
Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
Function = ast.FunctionDef | ast.Lambda
ITEMS = "_first_iterable_"  # a comprehension's first iterable, which is evaluated outside it


class Definition:
    """A function, a lambda or a comprehension. `function` is it, or the one that it stands in."""

    def __init__(self, node: Function | Comprehension, function: FunctionType) -> None:
        self.node, self.function = node, function
        self.is_library = _module(function).startswith(LIBRARY)
        self.counts_positions = self.is_library and "ONLY_POSITIONS" in function.__globals__  # which cannot overflow
        self.body = _body_of(node)
        self.signature = inspect.Signature(_parameters(node))
        own = [each for statement in self.body for each in _own_nodes(statement)]
        self.is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own)
        returned = [each.value for each in own if isinstance(each, ast.Return)]
        self.gives_iterator = self.is_generator or (bool(returned) and all(map(_is_iterator, returned)))
        self.is_open_ended = any(isinstance(each, ast.While) for each in own)  # so a cache on it may matter
        self.outer_names = {name for each in own if isinstance(each, ast.Nonlocal | ast.Global) for name in each.names}
        self.used_names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        names = {each.id for each in own if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load)}
        given = (getattr(each, "asname", None) or getattr(each, "name", None) for each in own)
        names |= {name.partition(".")[0] for name in given if name}  # by def, import and patterns
        if isinstance(node, Comprehension):  # := assigns to a variable of the function around it
            self.outer_names = _assigned_by_walrus(node)
        else:
            names |= _assigned_by_walrus(*(each for each in own if isinstance(each, Comprehension)))
        self.names = frozenset(names - self.outer_names) | set(self.signature.parameters)
        self._inner: dict[ast.AST, Definition] = {}

    def inner(self, node: Function | Comprehension) -> "Definition":
        if node not in self._inner:
            self._inner[node] = Definition(node, self.function)
        return self._inner[node]


@cache
def library_definition(function: FunctionType) -> Definition:
    code = function.__code__
    nodes = _parsed("".join(linecache.getlines(code.co_filename, function.__globals__)))[0]
    return Definition(nodes[code.co_name, code.co_firstlineno][0], function)


def definition_of(function: FunctionType) -> Definition:
    """Read from its file. That must still say what Python is running."""
    if _module(function).startswith(LIBRARY):
        return library_definition(function)
    code = function.__code__
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if not text:
        raise DomainError(f"jit cannot read the source of {code.co_qualname}; define it in a file or a notebook")
    nodes, codes = _parsed(text)
    key = code.co_name, code.co_firstlineno
    is_rewritten = any(name.startswith("@py") for name in code.co_varnames)  # by pytest, for its `assert`
    for now in codes.get(key, []):
        if is_rewritten or _instructions(now) == _instructions(code):
            # Several lambdas may share a line. Of those that span all its instructions, it is the innermost.
            return Definition([node for node in nodes[key] if _spans(node, now)][-1], function)
    cause = f"the file has changed since {code.co_qualname} was imported; import it again"
    raise DomainError(cause, code.co_filename, code.co_firstlineno)


def is_compiled(function: Any) -> bool:
    """Whether `function` is to be translated: it is the user's, or written for that."""
    if not isinstance(function, FunctionType) or is_generated(function):
        return False
    module = _module(function)
    return module.startswith("plansearch.native") or _is_users(module, function.__code__.co_filename)


@lru_cache(maxsize=1024)
def is_users(cls: type) -> bool:
    return _is_users(cls.__module__, getattr(sys.modules.get(cls.__module__), "__file__", None) or "<frozen")


def _is_users(module: str, file: str) -> bool:
    package = module.partition(".")[0]
    is_standard = package in sys.stdlib_module_names and file.startswith((sysconfig.get_path("stdlib"), "<frozen"))
    return not (is_standard or package in NOT_COMPILED)


def unwrapped(function: Any) -> Any:
    """The function in a cache, in one of our marks or in Numba's dispatcher."""
    is_our_mark = isinstance(function, FunctionType) and _module(function).startswith("plansearch.")
    is_transparent = is_our_mark or hasattr(function, "cache_info") or hasattr(function, "py_func")
    return unwrapped(function.__wrapped__) if is_transparent and hasattr(function, "__wrapped__") else function


def _module(function: FunctionType) -> str:
    return str(function.__globals__.get("__name__", ""))


def _body_of(node: Function | Comprehension) -> list[ast.stmt]:
    if isinstance(node, ast.FunctionDef):
        return node.body
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node)]
    item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt
    statement: ast.stmt = ast.Expr(ast.Yield(item))
    for loop in reversed(node.generators):
        for test in reversed(loop.ifs):
            statement = ast.If(test, [statement], [])
        items = ast.Name(ITEMS, ast.Load()) if loop is node.generators[0] else loop.iter
        statement = ast.For(loop.target, items, [statement], [])
    return [ast.fix_missing_locations(ast.copy_location(statement, node))]


def _parameters(node: Function | Comprehension) -> list[Parameter]:
    """A default is its syntax tree."""
    if not isinstance(node, Function):
        return [Parameter(ITEMS, Parameter.POSITIONAL_ONLY)]
    given = node.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
    listed = [
        *((each, Parameter.POSITIONAL_OR_KEYWORD, default) for each, default in zip(positional, defaults, strict=True)),
        (given.vararg, Parameter.VAR_POSITIONAL, None),
        *(
            (each, Parameter.KEYWORD_ONLY, default)
            for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)
        ),
        (given.kwarg, Parameter.VAR_KEYWORD, None),
    ]
    return [Parameter(each.arg, kind, default=default or Parameter.empty) for each, kind, default in listed if each]


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and those below it, but for what is inside functions and comprehensions."""
    yield node
    if not isinstance(node, Function | Comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _own_nodes(child)


def _is_iterator(node: ast.expr | None) -> bool:
    callee = getattr(node.func, "id", None) if isinstance(node, ast.Call) else None
    return isinstance(node, ast.GeneratorExp) or callee in ("iter", "map", "filter", "zip", "enumerate", "reversed")


def _assigned_by_walrus(*nodes: ast.AST) -> set[str]:
    return {each.target.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.NamedExpr)}


def _spans(node: Any, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return True
    first, last = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    places = [each.positions for each in dis.get_instructions(code) if each.opname.startswith("LOAD_")]
    return all(each and first <= (each.lineno, each.col_offset) <= last for each in places)


Key = tuple[str, int]


@lru_cache(maxsize=32)
def _parsed(text: str) -> tuple[dict[Key, list[Function]], dict[Key, list[CodeType]]]:
    """The functions of a file, by name and first line."""
    try:
        tree = ast.parse(text)
        module = compile(tree, "", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError:
        return {}, {}
    nodes: dict[Key, list[Function]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            nodes[node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])] = [node]
        elif isinstance(node, ast.Lambda):
            nodes.setdefault(("<lambda>", node.lineno), []).append(node)
    codes: dict[Key, list[CodeType]] = {}
    for code in nested(module):
        codes.setdefault((code.co_name, code.co_firstlineno), []).append(code)
    return nodes, codes


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _instructions(code: CodeType) -> list[object]:
    return [
        (
            each.opname.replace("LOAD_METHOD", "LOAD_ATTR"),
            None if each.opcode in dis.hasjrel else _argument(each.argval),
        )
        for part in nested(code)
        for each in dis.get_instructions(part)
        if each.opname not in INCIDENTAL
    ]


def _argument(value: object) -> object:
    return None if isinstance(value, CodeType) else (type(value), value)
