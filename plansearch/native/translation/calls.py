"""Translating calls: of the user's own functions, of built-in ones, and of those that take a comprehension."""

import ast
import inspect
import math
from collections.abc import Hashable
from copy import deepcopy
from itertools import pairwise
from types import MethodType
from typing import Any

import numpy as np

from plansearch.native.operations import OPERATIONS
from plansearch.native.operations.base import OURS
from plansearch.native.states import replaced
from plansearch.native.translation.expressions import A_DICT, A_SET, BLOCK, FORM, Expressions, literal, name
from plansearch.native.translation.scope import DYNAMIC, is_object, is_store
from plansearch.native.translation.source import expression_at, parse_at

# Numba has no generator expressions. Each becomes a function: what comes before its loops, inside them, and after.
REDUCTIONS: dict[Any, tuple[str, str, str]] = {
    sum: ("RESULT = START", "RESULT = RESULT + ITEM", "return RESULT"),
    math.prod: ("RESULT = START", "RESULT = RESULT * ITEM", "return RESULT"),
    any: ("", "if ITEM: return True", "return False"),
    all: ("", "if not ITEM: return False", "return True"),
    list: ("RESULT = []", "RESULT.append(ITEM)", "return RESULT"),
    tuple: ("RESULT = START", f"RESULT = {OURS}appended(RESULT, ITEM)", "return RESULT"),
    next: ("", "return ITEM", "EMPTY"),
    min: ("FOUND = False", "NEW = ITEM\nif not FOUND or NEW < RESULT: RESULT, FOUND = NEW, True", "BEST"),
    max: ("FOUND = False", "NEW = ITEM\nif not FOUND or NEW > RESULT: RESULT, FOUND = NEW, True", "BEST"),
}
STARTS: dict[Any, int] = {sum: 0, math.prod: 1}
OF_ONE_NUMBER = {
    abs: "abs",
    int: "trunc",
    float: "to_float",
    round: "round",
    math.trunc: "trunc",
    math.floor: "floor",
    math.ceil: "ceil",
}
AS_IN_NUMBA = (len, bool, range, math.isinf, math.isnan, math.isfinite, math.gcd, math.copysign)
OF_SEQUENCES = (enumerate, zip)
ADVICE = {print: "remove it", dict: A_DICT[1], set: A_SET[1], frozenset: A_SET[1]}


class Calls(Expressions):
    def sequence(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.GeneratorExp):
            return self._reduce(list, node, None)
        if isinstance(node, ast.Call) and self.scope.known(node.func) is pairwise and len(node.args) == 1:
            items = self._listed(node.args[0])
            views = [self.sequence(expression_at(each, node, ITEMS=items)) for each in ("ITEMS", "ITEMS[1:]")]
            return ast.copy_location(ast.Call(self.program.external(zip), views, []), node)
        if isinstance(node, ast.Call) and (callee := self.scope.known(node.func)) in (*OF_SEQUENCES, reversed):
            if callee is reversed:
                return self.sequence(expression_at("ITEMS[::-1]", node, ITEMS=self._listed(node.args[0])))
            counted = 1 if callee is enumerate else len(node.args)
            arguments = [*map(self.sequence, node.args[:counted]), *map(self.visit, node.args[counted:])]
            options = {each.arg: each.value for each in node.keywords}
            if callee is zip and literal(options.pop("strict", ast.Constant(False))) is not False:
                arguments = [ast.Starred(self.operate("equally_long", node, *arguments), ast.Load())]
            call = ast.Call(self.program.external(callee), [*arguments, *map(self.visit, options.values())], [])
            return ast.copy_location(call, node)
        return self._tuple(node) if self.is_tuple_call(node) and not self._must_last else super().sequence(node)

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        return self._reduce(list, node, None)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if getter := self.scope.getter(node):
            return self.call_users(getter, ast.copy_location(ast.Call(node, [], []), node))
        return super().visit_Attribute(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if isinstance(node.func, ast.Name) and node.func.id.startswith(OURS):
            return self.operate(node.func.id.removeprefix(OURS), node, *map(self.visit, node.args))
        callee = self.scope.known(node.func)
        if callee is DYNAMIC:
            return self._method_of_value(node)
        if not callable(callee) or not isinstance(callee, Hashable):
            self.scope.refuse(node, f"this call of {ast.unparse(node.func)}", "call a function or a method")
        if self.program.is_users(callee):
            return self.call_users(callee, node)
        if translated := self._of_iterable(callee, node) or self._of_numbers(callee, node):
            return translated
        is_simple = callee in AS_IN_NUMBA and not node.keywords
        if not (is_simple or (_is_numpy(callee) and not isinstance(callee, type))):
            advice = ADVICE.get(callee, "write it out with loops and arithmetic, or move it to __init__")
            self.scope.refuse(node, f"this call of {ast.unparse(node.func)}", advice)
        return self._call_of_numbas(self.program.external(callee), node)

    def call_users(self, callee: Any, node: ast.Call, emits: bool = False) -> ast.expr:
        """With `emits`, what the function yields are successors."""
        function, objects = self.program.unwrapped(callee)
        signature = inspect.signature(function, follow_wrapped=False)
        try:
            given = signature.bind(*objects, *node.args, **{each.arg or "**": each.value for each in node.keywords})
        except TypeError as error:
            self.scope.refuse(node, f"this call of {ast.unparse(node.func)}", str(error))
        given.apply_defaults()
        bound, arguments, dtypes = {}, [], {}
        for parameter, argument in given.arguments.items():
            if signature.parameters[parameter].kind in (
                inspect.Parameter.VAR_POSITIONAL,
                inspect.Parameter.VAR_KEYWORD,
            ):
                self.scope.refuse(node, f"{function.__name__}, which takes *{parameter}", "name each parameter")
            value = self.scope.known(argument) if isinstance(argument, ast.AST) else argument
            if is_object(value) or not isinstance(argument, ast.AST):
                bound[parameter] = value
            else:
                dtypes[parameter] = self.scope.numpy_types(argument)
                arguments.append(self.visit(argument))
        translated = self.program.function(function, bound, dtypes, emits)
        return ast.copy_location(ast.Call(name(translated), [name(BLOCK), *arguments], []), node)

    def _method_of_value(self, node: ast.Call) -> ast.expr:
        if not isinstance(node.func, ast.Attribute):
            self.scope.refuse(node, f"a call of the variable {ast.unparse(node.func)}", "call a method by its name")
        owner, method = node.func.value, node.func.attr
        match method, node.args:
            case "index", [item]:
                return self.operate("index", node, self.sequence(owner), self.visit(item))
            case "count", [ast.Constant("1")] if isinstance(owner, ast.Call) and self.scope.known(owner.func) is bin:
                return self.operate("bit_count", node, *map(self.visit, owner.args))
            case "count", [item]:
                loop = f"(1 for {OURS}item in (ITEM,) for {OURS}each in ITEMS if {OURS}each == {OURS}item)"
                return self._reduce(sum, expression_at(loop, node, ITEMS=owner, ITEM=item), None)
            case (("bit_count" | "bit_length"), []):
                return self.operate(method, node, self.visit(owner))
            case "get", [key, *rest] if len(rest) < 2:
                default = self.visit(rest[0]) if rest else ast.Constant(None)
                return self.operate("get", node, self.visit(owner), self.index(key), default)
            case (("format" | "lower" | "upper"), _):
                return self.operate("label", node, *map(self.visit, node.args))
        return self._call_of_numbas(ast.Attribute(self.visit(owner), method, ast.Load()), node)

    def _call_of_numbas(self, callee: ast.expr, node: ast.Call) -> ast.expr:
        keywords = [ast.keyword(each.arg, self._numpy_argument(each.value)) for each in node.keywords]
        return ast.Call(callee, list(map(self._numpy_argument, node.args)), keywords)

    def _of_numbers(self, callee: Any, node: ast.Call) -> ast.expr | None:
        if callee is replaced:
            given = [
                *node.args,
                *(each.value for key in ("state", "index", "value") for each in node.keywords if each.arg == key),
            ]
            return self.operate("replaced", node, name(FORM), *map(self.visit, given)) if len(given) == 3 else None
        if node.keywords:
            return None
        match node.args:
            case [first, second, *rest] if callee in (min, max):
                result = self.visit(first)
                for each in (second, *rest):
                    result = self.operate(callee.__name__, node, result, self.visit(each))
                return result  # type: ignore[no-any-return]
            case [ast.Constant(str(text))] if callee is float and text.lstrip("+-").lower() in ("inf", "infinity"):
                return ast.Constant(float(text))
            case [argument] if callee in OF_ONE_NUMBER:
                return self.operate(OF_ONE_NUMBER[callee], node, self.visit(argument))
            case [argument] if callee is str:
                return self.operate("label", node, self.visit(argument))
            case [left, right] if callee in (divmod, pow):
                operation = callee.__name__ + self.origin(left, right)
                return self.operate(operation, node, self.visit(left), self.visit(right))
        if getattr(callee, "__module__", "") == "math" and f"math_{callee.__name__}" in OPERATIONS:
            return self.operate(f"math_{callee.__name__}", node, *map(self.visit, node.args))
        return None

    def _of_iterable(self, callee: Any, node: ast.Call) -> ast.expr | None:
        if callee in OF_SEQUENCES:
            return self.lasting(node)
        if not node.args or (callee in (min, max) and len(node.args) > 1):
            return None
        items, extras = node.args[0], [*node.args[1:], *(each.value for each in node.keywords)]
        if any(each.arg not in ("start", "default") for each in node.keywords):
            return None
        if self.is_tuple_call(node):
            return self.as_state(node)
        if callee is sorted:
            return ast.Call(self.program.external(sorted), [self._reduce(list, items, None)], [])
        if callee in REDUCTIONS and callee is not tuple and (callee is not next or isinstance(items, ast.GeneratorExp)):
            return self._reduce(callee, items, extras[0] if extras else None)
        return None

    def _tuple(self, node: ast.Call) -> ast.expr:
        """`tuple(items)`, as a view."""
        return self._reduce(tuple, node.args[0], expression_at(f"{OURS}empty()", node))

    def _listed(self, items: ast.expr) -> ast.expr:
        """`items`, as something that has a length and can be indexed."""
        if isinstance(items, ast.Call) and self.scope.known(items.func) in (range, *OF_SEQUENCES):
            return expression_at(f"[{OURS}each for {OURS}each in ITEMS]", items, ITEMS=items)
        return items

    def _reduce(self, reduction: Any, items: ast.expr, extra: ast.expr | None) -> ast.expr:
        """A call of a new function that does `reduction(items, extra)`."""
        if not isinstance(items, ast.GeneratorExp | ast.ListComp):
            items = expression_at(f"({OURS}each for {OURS}each in ITEMS)", items, ITEMS=items)
        assert isinstance(items, ast.GeneratorExp | ast.ListComp)
        before, inside, after = REDUCTIONS[reduction]
        after = after.replace("BEST", "if FOUND: return RESULT\nEMPTY")
        after = after.replace("EMPTY", "raise" if extra is None else "return START")
        start = extra or ast.copy_location(ast.Constant(STARTS.get(reduction)), items)

        def filled(template: str) -> list[ast.stmt]:
            for variable in ("RESULT", "FOUND", "NEW"):
                template = template.replace(variable, OURS + variable.lower())
            return parse_at(template, items.elt, ITEM=items.elt, START=name(f"{OURS}start") if extra else start)

        body = filled(inside)
        for loop in reversed(items.generators):
            for test in reversed(loop.ifs):
                body = [ast.copy_location(ast.If(test, body, []), test)]
            body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), loop.iter)]
        free = self._free_variables(items)
        parameters = ", ".join([*free, *[f"{OURS}start"] * bool(extra)])
        tree = parse_at(f"def {reduction.__name__}({parameters}): pass", items)[0]
        tree.body = deepcopy([*filled(before), *body, *filled(after)])
        arguments = [
            *(self.visit(ast.copy_location(name(each), items)) for each in free),
            *map(self.visit, [start] * bool(extra)),
        ]
        translated = self.program.comprehension(self.scope, ast.fix_missing_locations(tree))
        return ast.copy_location(ast.Call(name(translated), [name(BLOCK), *arguments], []), items)

    def _free_variables(self, comprehension: ast.GeneratorExp | ast.ListComp) -> list[str]:
        def names(*nodes: ast.AST) -> list[ast.Name]:
            return [each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)]

        for node in ast.walk(comprehension):
            if isinstance(node, ast.NamedExpr) and node.target.id in self.scope.variables:
                self.scope.refuse(node, f":= on the outer variable {node.target.id}", "write a for loop")
        own = {each.id for each in names(*(loop.target for loop in comprehension.generators)) if is_store(each)}
        used = {each.id for each in names(comprehension)} - own
        return sorted((used | {each.id for each in names(comprehension.generators[0].iter)}) & self.scope.variables)

    def _numpy_argument(self, node: ast.expr) -> Any:
        """An argument of one of Numba's own functions, which may be a dtype."""
        value = self.scope.known(node)
        if isinstance(value, type) and (value in (int, float, bool) or _is_numpy(value)):
            return self.program.external(np.dtype(value).type)
        return self.visit(node)


def _is_numpy(callee: Any) -> bool:
    module = "numpy" if isinstance(callee, np.ufunc) else getattr(callee, "__module__", None) or ""
    return module.partition(".")[0] == "numpy" and "random" not in module and not isinstance(callee, MethodType)
