"""Tracks in a Python file, as the course writes them: `NAME = [start, finish, walls]`. The file is never run."""

import ast
from collections.abc import Iterable, Iterator
from math import inf

from plansearch.errors import InputError
from plansearch.files import FilePath, read_text
from plansearch.wording import did_you_mean

from .model import Track

Literal = ast.List | ast.Tuple
LIST_CHANGES = {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse"}


def track_names(file: FilePath) -> list[str]:
    """The names to which a file assigns something that looks like a track."""
    return list(_literals(_parse(file)))


def read_track(file: str, name: str | None) -> Track:
    """The track of that name, or the only one."""
    module = _parse(file)
    literals = _literals(module)
    if not name and len(literals) == 1:
        [name] = literals
    if name not in literals:
        wanted = f"no track is called {name}" if name else f"say which track, as in {file}:NAME"
        held = ", ".join(literals) or "nothing of the form NAME = [start, finish, walls]"
        raise InputError(f"{wanted} (it has {held}){did_you_mean(name or '', literals)}")
    statement, literal = literals[name]
    try:
        parts = ast.literal_eval(literal)
    except (ValueError, TypeError):
        cause = f"{name} must be written out in numbers: this file is read, never run"
        raise InputError(cause, line=literal.lineno) from None
    if lines := list(_changes(module, name, statement)):
        cause = f"this changes {name}, but the file is read, never run; write the whole track in one assignment"
        raise InputError(cause, line=min(lines))
    try:
        return Track(*parts[-3:])
    except InputError as error:
        raise InputError(error.cause, line=literal.lineno) from None


def _parse(file: FilePath) -> ast.Module:
    try:
        return ast.parse(read_text(file))
    except SyntaxError as error:
        raise InputError(f"not valid Python: {error.msg}", file, error.lineno) from None
    except (RecursionError, MemoryError):
        raise InputError("it is nested too deeply to be a file of tracks", file) from None


def _literals(module: ast.Module) -> dict[str, tuple[ast.stmt, Literal]]:
    found: dict[str, tuple[ast.stmt, Literal]] = {}
    for statement in module.body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=value)
            ) if isinstance(value, Literal) and _has_shape_of_track(value.elts):
                found[name] = statement, value
    return found


def _has_shape_of_track(parts: list[ast.expr]) -> bool:
    """Three parts, perhaps after a title, of which the first may be a point: a list of walls or names is no track."""
    match parts:
        case [ast.Constant(value=str()), *rest] if len(rest) == 3:
            return _has_shape_of_track(rest)
        case [ast.List(elts=[first, *_]) | ast.Tuple(elts=[first, *_]), _, _]:
            return not isinstance(first, Literal)
    return False


def _changes(module: ast.Module, name: str, definition: ast.stmt) -> Iterator[int]:
    """The lines that rebind the track after its definition, or change it in place under any name."""
    later = module.body[module.body.index(definition) + 1 :]
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    yield from _rebindings(later, name)
    nodes = [node for statement in (*later, *functions.values()) for node in ast.walk(statement)]
    aliases = Aliases(name, nodes, functions)
    for node in nodes:
        match node:
            case ast.Global(names=names) if name in names:
                yield node.lineno
            case ast.AugAssign(target=ast.Name(), value=ast.Constant()):
                pass  # a copy of a coordinate
            case ast.Subscript(value=value, ctx=ast.Store() | ast.Del()) | ast.AugAssign(target=value):
                if aliases.depth(value) == 0:
                    yield node.lineno
            case ast.Attribute(value=value, attr=method) if method in LIST_CHANGES and aliases.depth(value) == 0:
                yield node.lineno


def _rebindings(nodes: Iterable[ast.AST], name: str) -> Iterator[int]:
    pending = list(nodes)
    while pending:
        match node := pending.pop():
            case (
                ast.Name(id=bound, ctx=ast.Store() | ast.Del()) | ast.FunctionDef(name=bound) | ast.ClassDef(name=bound)
            ):
                if bound == name:
                    yield node.lineno
            case ast.alias() if (node.asname or node.name) == name:
                yield node.lineno
            case ast.comprehension():
                pass  # its variable is its own
            case _:
                pending += ast.iter_child_nodes(node)


class Aliases:
    """The names through which a track can be reached, whatever the order of the statements."""

    def __init__(self, name: str, nodes: list[ast.AST], functions: dict[str, ast.FunctionDef]) -> None:
        self._depths: dict[str, float] = {name: 0}
        before = None
        while before != self._depths:
            before = dict(self._depths)
            for node in nodes:
                match node:
                    case ast.Assign(targets=targets, value=value):
                        for target in targets:
                            self._bind(target, self.depth(value))
                    case ast.AnnAssign(target=target, value=value) | ast.NamedExpr(target=target, value=value):
                        self._bind(target, self.depth(value))
                    case ast.For(target=target, iter=value) | ast.comprehension(target=target, iter=value):
                        self._bind(target, self.depth(value) - 1)
                    case ast.Call(func=ast.Attribute(holder, "append" | "insert"), args=[*_, value]):
                        self._bind(holder, self.depth(value) + 1)
                    case ast.FunctionDef(name=called):
                        results = [each.value for each in ast.walk(node) if isinstance(each, ast.Return)]
                        self._bind(ast.Name(f"{called}()"), self._least(results))
                    case ast.Call(func=ast.Name(id=called), args=values, keywords=named) if called in functions:
                        parameters = [each.arg for each in functions[called].args.args]
                        pairs = [*zip(parameters, values, strict=False), *((each.arg, each.value) for each in named)]
                        for parameter, value in pairs:
                            self._bind(ast.Name(parameter or ""), self.depth(value))

    def depth(self, value: ast.expr | None) -> float:
        """0 for the track or a part of it, 1 for a list that holds such a part, and so on; else infinite."""
        match value:
            case ast.Name(id=name):
                return self._depths.get(name, inf)
            case (
                ast.Subscript(value=whole, slice=ast.Slice())
                | ast.Call(func=ast.Attribute(whole, "copy" | "values"), args=[])
                | ast.Call(func=ast.Name("list" | "tuple" | "sorted" | "reversed" | "copy"), args=[whole])
                | ast.Call(func=ast.Attribute(attr="copy"), args=[whole])
            ):
                return max(self.depth(whole), 1)
            case ast.Subscript(value=whole) | ast.Call(func=ast.Attribute(whole, "get")):
                return max(self.depth(whole) - 1, 0)
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Dict(values=parts):
                return self._least(parts) + 1
            case ast.ListComp(elt=part) | ast.GeneratorExp(elt=part) | ast.DictComp(value=part):
                return self.depth(part) + 1
            case ast.BinOp(left=left, right=right):
                return max(self._least([left, right]), 1)
            case ast.Call(func=ast.Attribute(whole, "items")):
                return self.depth(whole) + 1
            case ast.Call(func=ast.Name("enumerate" | "zip"), args=wholes):
                return max(self._least(wholes), 1) + 1
            case ast.Call(func=ast.Name(called)):
                return self._depths.get(f"{called}()", inf)
        return inf

    def _least(self, values: Iterable[ast.expr | None]) -> float:
        return min(map(self.depth, values), default=inf)

    def _bind(self, target: ast.expr, depth: float) -> None:
        if isinstance(target, Literal):
            for part in target.elts:
                self._bind(part, depth - 1)
        elif isinstance(target, ast.Subscript):
            self._bind(target.value, depth + 1)
        elif isinstance(target, ast.Name) and depth < inf:
            self._depths[target.id] = min(max(depth, 0), self._depths.get(target.id, inf))
