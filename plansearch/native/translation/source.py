"""The syntax tree of a function that is running."""

import ast
import dis
import linecache
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from plansearch.errors import DomainError

# Whether these occur depends on the rest of the module, which a notebook compiles statement by statement.
INCIDENTAL = ("PUSH_NULL", "EXTENDED_ARG", "NOP")


def definition_of(function: FunctionType) -> ast.FunctionDef:
    """A copy of it, read from its file. That must still say what Python is running."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if not text:
        raise DomainError(f"jit cannot read the source of {code.co_qualname}; define it in a file or a notebook")
    nodes, codes = _parsed(text)
    found = nodes.get((code.co_name, code.co_firstlineno), [])
    if len(found) > 1:
        raise DomainError("jit cannot tell the lambdas of one line apart; use def", code.co_filename, found[0].lineno)
    is_rewritten = any(name.startswith("@py") for name in code.co_varnames)  # by pytest, for its `assert`
    now = codes.get((code.co_name, code.co_firstlineno))
    if not (found and now and (is_rewritten or _instructions(now) == _instructions(code))):
        cause = f"the file has changed since {code.co_qualname} was imported; import it again"
        raise DomainError(cause, code.co_filename, code.co_firstlineno)
    node = deepcopy(found[0])
    if isinstance(node, ast.FunctionDef):
        return node
    definition = parse_at("def anonymous(): return RESULT", node, RESULT=node.body)[0]
    definition.args = node.args
    return definition  # type: ignore[no-any-return]


def parse_at(template: str, place: ast.AST, **parts: ast.AST) -> list[Any]:
    """The statements of `template`, on the line of `place`, with `parts` for the names that are their keys."""

    class Filling(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if isinstance(node, ast.Name) and node.id in parts:
                return parts[node.id]
            return ast.copy_location(self.generic_visit(node), place)

    return [Filling().visit(statement) for statement in ast.parse(template).body]


def expression_at(template: str, place: ast.AST, **parts: ast.AST) -> ast.expr:
    expression: ast.expr = parse_at(template, place, **parts)[0].value
    return expression


Key = tuple[str, int]


@lru_cache(maxsize=16)
def _parsed(text: str) -> tuple[dict[Key, list[ast.FunctionDef | ast.Lambda]], dict[Key, CodeType]]:
    """The functions of a file, by name and first line."""
    try:
        tree = ast.parse(text)
        module = compile(tree, "", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError:
        return {}, {}
    nodes: dict[Key, list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            nodes[node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])] = [node]
        elif isinstance(node, ast.Lambda):
            nodes.setdefault(("<lambda>", node.lineno), []).append(node)
    return nodes, {(code.co_name, code.co_firstlineno): code for code in _nested(module)}


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _instructions(code: CodeType) -> list[object]:
    return [
        (
            each.opname.replace("LOAD_METHOD", "LOAD_ATTR"),
            None if each.opcode in dis.hasjrel else _argument(each.argval),
        )
        for part in _nested(code)
        for each in dis.get_instructions(part)
        if each.opname not in INCIDENTAL
    ]


def _argument(value: object) -> object:
    return None if isinstance(value, CodeType) else (type(value), value)
