"""Expressions, by their syntax."""

import ast
import builtins
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from types import FunctionType
from typing import Any

from plansearch.native.answers import Call
from plansearch.native.data import fixed_code, is_code
from plansearch.native.faults import Site
from plansearch.native.kinds import TEXT, Either, Record, plain
from plansearch.native.translation import comparing
from plansearch.native.translation.code import Word
from plansearch.native.translation.flow import NOTHING, UNBOUND, Obstacle, Value, Variable, boolean, fields_of, record
from plansearch.native.translation.inlining import Closure, Scope, Spread
from plansearch.native.translation.members import Super
from plansearch.native.translation.operators import Operators
from plansearch.native.translation.source import Comprehension, Function

BINARY = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv"},
    **{ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.MatMult: "matmul"},
    **{ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"},
}
UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}
RELATIONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
COLLECTED = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}
FORMAT = Call("format")
LITERAL = ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load


class Expressions(Operators):
    def visit(self, node: Any) -> Value:
        """Write an expression or a statement."""
        outer = self.place
        write = partial(getattr(self, "_on_" + type(node).__name__.lower(), self._refuse), node)
        if isinstance(node, ast.expr) and (value := _literal(node)):
            write = partial(self.literal, value[0])
        if (definition := outer.frame.definition).is_library:
            self.place = outer._replace(node=node)
            result = write() or NOTHING
        else:
            code = definition.function.__code__
            self.place = outer._replace(node=node, site=Site(code.co_filename, node.lineno, code.co_name))
            result = self.guarded(write)
        self.place = outer
        return result

    def _refuse(self, node: ast.AST) -> Value:
        raise Obstacle(f"`{ast.unparse(node)}` here", "move it to __init__, or to a helper")

    def variable_of(self, name: str) -> Variable | None:
        scope: Scope | None = self.place.frame.scope
        while scope is not None and name not in scope.names:
            scope = scope.outer
        return None if scope is None else (scope.path, name)

    def assign_to(self, name: str, value: Value) -> None:
        if (variable := self.variable_of(name)) is None:
            raise Obstacle(f"a change to the outer variable {name}", "keep what changes in the state", is_pure=False)
        self.require_unread([variable])
        self.variables[variable] = value

    def _on_name(self, node: ast.Name) -> Value:
        if (variable := self.variable_of(node.id)) is None:
            return self._global(node.id)
        self.reads.append(variable)
        if variable not in self.variables:
            self.learned.unbound.add(variable)
            self.fail()
        value = self.variables[variable]
        if variable not in self.learned.unbound:
            return value
        return (
            self.split(value, self._unless_unbound) if isinstance(value.kind, Either) else self._unless_unbound(value)
        )

    def _unless_unbound(self, value: Value) -> Value:
        return self.fail() if value == UNBOUND else value

    def _global(self, name: str) -> Value:
        definition = self.place.frame.definition
        fetch = partial(_look_up, definition.function, name)
        try:
            value = fetch()
        except (KeyError, ValueError):
            raise Obstacle(f"the name {name}", "it is not defined", is_pure=False) from None
        if definition.is_library:
            return Value(fixed_code(value)) if is_code(value) else self.literal(value)
        is_global = name not in definition.function.__code__.co_freevars
        owner = definition.function.__globals__ if is_global else definition.function
        return Value(self.constants.fetched(owner, name, fetch, name, is_global))

    def _on_namedexpr(self, node: ast.NamedExpr) -> Value:
        self.assign_to(node.target.id, value := self.visit(node.value))
        return value

    def _on_attribute(self, node: ast.Attribute) -> Value:
        return self.attribute(self.visit(node.value), self._private(node.attr), _text(node))

    def _private(self, name: str) -> str:
        """`__name` within a class is `_Class__name`."""
        *outer, _ = self.place.frame.definition.function.__qualname__.split(".")
        is_private = name.startswith("__") and not name.endswith("__") and outer
        return f"_{outer[-1].lstrip('_')}{name}" if is_private else name

    def _on_subscript(self, node: ast.Subscript) -> Value:
        return self.subscript(self.visit(node.value), self.visit(node.slice))

    def _on_slice(self, node: ast.Slice) -> Value:
        return record(slice, [self.visit(each) if each else NOTHING for each in (node.lower, node.upper, node.step)])

    def _on_binop(self, node: ast.BinOp) -> Value:
        return self.binary(BINARY[type(node.op)], self.visit(node.left), self.visit(node.right))

    def _on_unaryop(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return boolean(self.compute("xor", self.condition(node.operand), 1))
        return self.unary(UNARY[type(node.op)], self.visit(node.operand))

    def condition(self, node: ast.expr) -> Word:
        if isinstance(node, ast.BoolOp):  # only the truth of its operands matters, so their kinds need not meet
            operands = [partial(lambda each: boolean(self.condition(each)), each) for each in node.values]
            return self._connect(isinstance(node.op, ast.And), operands).word
        value = self.visit(node)
        truth = self.guarded(lambda: boolean(self.truth(value)))
        return truth.word if truth.words else self.header(0)  # after an obstacle, both ways are looked at

    def _on_boolop(self, node: ast.BoolOp) -> Value:
        return self._connect(isinstance(node.op, ast.And), [partial(self.visit, each) for each in node.values])

    def _connect(self, is_and: bool, operands: Sequence[Callable[[], Value]]) -> Value:
        value = operands[0]()
        if len(operands) == 1:
            return value
        ways = lambda: self._connect(is_and, operands[1:]), lambda: value
        return self.branch(self.truth(value), *(ways if is_and else ways[::-1]))

    def _on_ifexp(self, node: ast.IfExp) -> Value:
        return self.branch(self.condition(node.test), lambda: self.visit(node.body), lambda: self.visit(node.orelse))

    def _on_compare(self, node: ast.Compare) -> Value:
        def from_link(index: int, left: Value) -> Value:
            relation, operand = node.ops[index], node.comparators[index]
            if isinstance(relation, ast.In | ast.NotIn):
                right = self.visit(as_tuple(operand, ast.List | ast.Set))
                result = boolean(self.compute("xor", self.contains(right, left), int(isinstance(relation, ast.NotIn))))
            elif isinstance(relation, ast.Is | ast.IsNot):
                is_same = self.each(
                    lambda *pair: boolean(comparing.identical(self, *pair)), left, right := self.visit(operand)
                )
                result = boolean(self.compute("xor", is_same.word, int(isinstance(relation, ast.IsNot))))
            else:
                result = self.relation(RELATIONS[type(relation)], left, right := self.visit(operand))
            return (
                result
                if index == len(node.ops) - 1
                else self._connect(True, [lambda: result, lambda: from_link(index + 1, right)])
            )

        return from_link(0, self.visit(node.left))

    def _items(self, nodes: Sequence[ast.expr]) -> list[Value]:
        """With the fields of `*record` in its place, and a `Spread` for any other `*items`."""
        items = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                items.append(self.visit(node))
                continue
            value = self.call_function(tuple, self.visit(node.value))
            is_known = isinstance(plain(value.kind), Record)
            items += fields_of(self.loaded(value)) if is_known else [record(Spread, [value])]
        return items

    def _on_tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Value:
        return self.tuple_of(self._items(node.elts))

    def _on_list(self, node: ast.List) -> Value:
        return self.call_function(list, self.visit(as_tuple(node, ast.List)))

    def _on_set(self, node: ast.Set) -> Value:
        return self.call_function(set, self.visit(as_tuple(node, ast.Set)))

    def _on_dict(self, node: ast.Dict) -> Value:
        made = self.call_function(dict)
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                self.method(made, "update", [self.visit(value)], {})
            else:
                self.change("__setitem__", made, self.visit(key), self.visit(value))
        return made

    def _on_joinedstr(self, node: ast.JoinedStr) -> Value:
        pieces = []
        for each in node.values:
            if not isinstance(each, ast.FormattedValue):
                pieces.append(self.visit(each))
                continue
            parts = list(map(self.visit, filter(None, [each.value, each.format_spec])))
            template = (
                "{" + (f"!{chr(each.conversion)}" if each.conversion > 0 else "") + ":{}" * (len(parts) - 1) + "}"
            )
            is_as_it_is = template == "{}" and parts[0].kind.cls is str
            pieces.append(parts[0] if is_as_it_is else self.deferred(FORMAT, [self.literal(template), *parts]))
        if any(each.kind == TEXT for each in pieces):  # likely a state, and new each time
            return reduce(partial(self.binary, "add"), pieces)
        return self.deferred(FORMAT, [self.literal("{}" * len(pieces)), *pieces])

    def function(self, node: Function | Comprehension) -> Value:
        definition = self.place.frame.definition.inner(node)
        defaults = {
            name: each.default
            for name, each in definition.signature.parameters.items()
            if each.default is not each.empty
        }
        return record(Closure(definition, self.place.frame.scope, tuple(defaults)), map(self.visit, defaults.values()))

    _on_lambda = function

    def _on_generatorexp(self, node: Comprehension) -> Value:
        generator = self.call(self.function(node), [self.visit(as_tuple(node.generators[0].iter, ast.List))], {})
        return self.call_function(COLLECTED[type(node)], generator) if type(node) in COLLECTED else generator

    _on_listcomp = _on_setcomp = _on_dictcomp = _on_generatorexp

    def _on_call(self, node: ast.Call) -> Value:
        match node:
            case ast.Call(ast.Name("super"), []):
                definition = self.place.frame.definition
                receiver = self.visit(
                    ast.copy_location(ast.Name(definition.function.__code__.co_varnames[0], ast.Load()), node)
                )
                return record(Super(_look_up(definition.function, "__class__")), [receiver])
            case ast.Call(ast.Attribute(ast.Call(ast.Name("bin") as name, [number]), "count"), [ast.Constant("1")]):
                if self.visit(name).kind == fixed_code(bin):
                    return self.method(self.call_function(operator.index, self.visit(number)), "bit_count", [], {})
        first = self.visit(node.func.value if isinstance(node.func, ast.Attribute) else node.func)
        arguments, keywords = (
            self._items(node.args),
            {each.arg or "**": self.visit(each.value) for each in node.keywords},
        )
        if len(keywords) < len(node.keywords):
            raise Obstacle("a call with several **", "name each argument")
        if isinstance(node.func, ast.Attribute):
            return self.method(first, self._private(node.func.attr), arguments, keywords)
        return self.call(first, arguments, keywords)


def as_tuple(node: Any, displays: Any) -> Any:
    """For `[a, b]` where it is only read: a tuple need not be built. The node stays the same, as paths name it."""
    if not isinstance(node, displays):
        return node
    return vars(node).setdefault("as_tuple", ast.copy_location(ast.Tuple(node.elts, ast.Load()), node))


@lru_cache(maxsize=1 << 14)
def _literal(node: ast.expr) -> tuple[Any, ...]:
    """The value of an expression without names, in a tuple. Else an empty one."""
    if not isinstance(node, LITERAL) or not all(isinstance(each, LITERAL) for each in ast.walk(node)):
        return ()
    try:
        return (eval(compile(ast.Expression(node), "", "eval")),)
    except Exception:  # it is raised when the line is reached
        return ()


@lru_cache(maxsize=1 << 12)
def _text(node: ast.expr) -> str:
    return ast.unparse(node)


def _look_up(function: FunctionType, name: str) -> Any:
    if name in function.__code__.co_freevars and function.__closure__:
        return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
    return (function.__globals__ if name in function.__globals__ else vars(builtins))[name]
