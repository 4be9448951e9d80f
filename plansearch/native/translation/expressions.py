"""Translating expressions: operators become checked operations, and attributes and globals become data."""

import ast
from typing import TYPE_CHECKING, Any, TypeGuard

from plansearch.native.operations.base import OURS
from plansearch.native.operations.data import INTS, Unsupported
from plansearch.native.states import INT64
from plansearch.native.translation.scope import DYNAMIC, Scope, is_object
from plansearch.native.translation.source import expression_at

if TYPE_CHECKING:
    from plansearch.native.translation.program import Program

BLOCK, FORM = f"{OURS}block", f"{OURS}form"
BINARY = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
}
UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}
AS_A_METHOD = "a function inside a function", "make it a method, or a function of the module"
A_DICT = "a dict", "use a tuple or a NumPy array, indexed by ints"
A_SET = "a set", "use a tuple, a list or the bits of an int"
REFUSED: dict[type, tuple[str, str]] = {
    **dict.fromkeys([ast.Lambda, ast.FunctionDef, ast.AsyncFunctionDef], AS_A_METHOD),
    **dict.fromkeys([ast.Dict, ast.DictComp], A_DICT),
    **dict.fromkeys([ast.Set, ast.SetComp], A_SET),
    **dict.fromkeys([ast.Try, ast.TryStar], ("try", "test with `if` first")),
    **dict.fromkeys([ast.Import, ast.ImportFrom], ("an import inside a function", "move it to the top of the file")),
    **dict.fromkeys([ast.Global, ast.Nonlocal], ("a change to an outer variable", "keep what changes in the state")),
    **dict.fromkeys([ast.Yield, ast.YieldFrom], ("the value of a yield", "put `yield` on a line of its own")),
    **dict.fromkeys([ast.With, ast.ClassDef, ast.Await], ("this statement", "move it to __init__")),
    ast.Match: ("match", "use if and elif"),
    ast.Delete: ("del", "use .pop() on a list"),
    ast.MatMult: ("@", "write the loops"),
    ast.Starred: ("a * here", "name or index each item"),
    ast.GeneratorExp: ("a generator expression here", "give it straight to sum, min, max, any, all or tuple"),
}


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, ast.Load())


class Expressions(ast.NodeTransformer):
    def __init__(self, program: "Program", scope: Scope) -> None:
        self.program, self.scope = program, scope
        self.flagged: set[str] = set()  # the variables that have a flag for whether they are assigned
        self.viewed: set[str] = set()  # the parameters of which a view is made once, at the start
        self.is_generator = False  # if so, its stack does not outlast a `yield`
        self._must_last = False

    def visit(self, node: Any) -> Any:
        if type(node) in REFUSED:
            self.scope.refuse(node, *REFUSED[type(node)])
        result = super().visit(node)
        return ast.copy_location(result, node) if isinstance(result, ast.expr) else result

    def operate(self, operation: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
        """A call of an operation on translated arguments."""
        site = ast.Constant(self.program.site(self.scope, place))
        return ast.copy_location(ast.Call(name(OURS + operation), [name(BLOCK), site, *arguments], []), place)

    def datum(self, value: Any, node: ast.expr) -> ast.expr:
        """Code that reads a value which is known now."""
        is_global = isinstance(node, ast.Name) and self.scope.function.__globals__.get(node.id) is value
        is_plain = type(value) in (bool, float) or (type(value) is int and value in INT64)
        if value is None or (is_plain and (is_global or isinstance(node, ast.Constant))):
            return ast.Constant(value)
        if is_object(value) and callable(value):
            self.scope.refuse(node, f"{ast.unparse(node)} as a value", "a function can only be called")
        try:
            return self.program.read(value, (self.scope, ast.dump(node)))
        except Unsupported as error:
            cause, _, advice = str(error).partition("; ")
            self.scope.refuse(node, f"{ast.unparse(node)}, which {cause}", advice)

    def sequence(self, node: ast.expr) -> ast.expr:
        """`node`, for code that at once indexes it, searches it or loops over it."""
        if self._must_last:
            return self.visit(node)  # type: ignore[no-any-return]
        if parts := self.parts(node):
            return self.operate("joined", node, *map(self.sequence, parts))
        is_unchanged = isinstance(node, ast.Name) and node.id in set(self.scope.parameters) - self.scope.stored
        if isinstance(node, ast.Name) and is_unchanged and not self.is_generator:
            self.viewed.add(node.id)
            return name(f"{OURS}view_{node.id}")
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            return ast.copy_location(ast.Subscript(self.sequence(node.value), self.visit(node.slice), ast.Load()), node)
        if isinstance(node, ast.List | ast.Tuple) and not any(isinstance(each, ast.Starred) for each in node.elts):
            node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
            if (value := literal(node)) is not DYNAMIC:
                return self.datum(value, node) if not value else self.operate("view", node, self.datum(value, node))
        return self.operate("view", node, self.visit(node))

    def parts(self, node: ast.expr) -> list[ast.expr]:
        """What `a[:i] + b` or `(*a, x)` joins; nothing if `node` is not of that kind."""
        if isinstance(node, ast.Tuple) and any(isinstance(each, ast.Starred) for each in node.elts):
            return list(map(self._as_part, node.elts))
        terms = _terms(node)
        return terms if len(terms) > 1 and any(_is_slice(each) and not self._is_fixed(each) for each in terms) else []

    def _as_part(self, item: ast.expr) -> ast.expr:
        if not isinstance(item, ast.Starred):
            return expression_at("(ITEM,)", item, ITEM=item)
        is_tuple = _is_slice(item.value) or ast.unparse(item.value) in self.scope.parameters
        return item.value if is_tuple else expression_at("tuple(ITEMS)", item, ITEMS=item.value)

    def is_put_together(self, node: ast.expr) -> bool:
        """Whether `node` makes a tuple whose length is not known now."""
        return bool(self.parts(node)) or self.is_tuple_call(node) or (_is_slice(node) and not self._is_fixed(node))

    def is_tuple_call(self, node: ast.expr) -> TypeGuard[ast.Call]:
        return isinstance(node, ast.Call) and len(node.args) == 1 and self.scope.known(node.func) is tuple

    def as_state(self, node: ast.expr) -> ast.expr:
        """A tuple that is put together, and kept."""
        before, self._must_last = self._must_last, False
        result = self.operate("as_state", node, name(FORM), self.sequence(node))
        self._must_last = before
        return result

    def lasting(self, node: ast.expr) -> ast.expr:
        """The same for later use, so without a view of the stack."""
        before, self._must_last = self._must_last, True
        result = self.sequence(node)
        self._must_last = before
        return result

    def origin(self, *operands: ast.AST) -> str:
        """The variant of an operator that these untranslated operands need."""
        dtypes = frozenset().union(*map(self.scope.numpy_types, operands))
        return "_wide" if dtypes & {"int64", "float64"} else "_numpy" if dtypes else ""

    def binary(self, node: ast.BinOp | ast.AugAssign, left: ast.AST, right: ast.AST) -> str:
        if type(node.op) not in BINARY:
            self.scope.refuse(node, *REFUSED[type(node.op)])
        return BINARY[type(node.op)] + self.origin(left, right)

    def decided(self, test: ast.expr) -> bool | None:
        """The answer to `self.table is None` and the like. The other branch may not compile."""
        match test:
            case ast.Compare(left, [ast.Is() | ast.IsNot() as relation], [ast.Constant(None)]):
                value = self.scope.known(left)
                return None if value is DYNAMIC else (value is None) == isinstance(relation, ast.Is)
            case ast.BoolOp(connective, [first, *_]) if self.decided(first) is isinstance(connective, ast.Or):
                return isinstance(connective, ast.Or)
        return False if self.scope.known(test) is None else None

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self.datum(node.value, node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if (value := self.scope.known(node)) is not DYNAMIC:
            return self.datum(value, node)
        if node.id in self.flagged and isinstance(node.ctx, ast.Load):
            return self.operate("assigned", node, name(f"{OURS}has_{node.id}"), name(node.id))
        return ast.Name(node.id, node.ctx)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if (value := self.scope.known(node)) is not DYNAMIC:
            return self.datum(value, node)
        return ast.Attribute(self.visit(node.value), node.attr, node.ctx)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        if self.parts(node):
            return self.as_state(node)
        operation = self.binary(node, node.left, node.right)
        return self.operate(operation, node, self.visit(node.left), self.visit(node.right))

    def _is_fixed(self, part: Any) -> bool:
        """Whether Numba can tell the length of a slice."""
        bounds = filter(None, (part.slice.lower, part.slice.upper, part.slice.step))
        return self.scope.known(part.value) is DYNAMIC and all(literal(bound) is not DYNAMIC for bound in bounds)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        if isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self.visit(node.operand))
        if (value := literal(node)) is not DYNAMIC:
            return self.visit_Constant(ast.copy_location(ast.Constant(value), node))
        return self.operate(UNARY[type(node.op)], node, self.visit(node.operand))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if (answer := self.decided(node)) is not None:
            return ast.Constant(answer)
        operands = [node.left, *node.comparators]
        if any(isinstance(relation, ast.In | ast.NotIn) for relation in node.ops):
            if len(node.ops) > 1:
                self.scope.refuse(node, "`in` within a chain of comparisons", "join them with `and`")
            items = node.comparators[0]
            items = ast.copy_location(ast.Tuple(items.elts, ast.Load()), node) if isinstance(items, ast.Set) else items
            found = self.operate("contains", node, self.index(node.left), self.sequence(items))
            return found if isinstance(node.ops[0], ast.In) else ast.UnaryOp(ast.Not(), found)
        is_single = "float32" in self.scope.numpy_types(node) and self.origin(node) != "_wide"
        is_equality = all(isinstance(relation, ast.Eq | ast.NotEq) for relation in node.ops)
        left, *rest = (
            self.sequence(each) if is_equality and self.is_put_together(each) else self.visit(each) for each in operands
        )
        if is_single:
            left, *rest = (self.operate("to_single", node, each) for each in (left, *rest))
        return ast.Compare(left, node.ops, rest)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (answer := self.decided(node.test)) is not None:
            return self.visit(node.body if answer else node.orelse)
        return ast.IfExp(self.visit(node.test), self.visit(node.body), self.visit(node.orelse))

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
        self.scope.note_assignment(node.target, self.scope.numpy_types(node.value))
        # Numba loses the value of a `:=` unless that comes out of a branch.
        value = ast.IfExp(name(f"{OURS}true"), self.visit(node.value), self.operate("unassigned", node))
        return ast.NamedExpr(node.target, value)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        # Numba's own indexing keeps the type of each item of a record, and makes a tuple of a tuple's fixed slice.
        is_record = literal(node.slice) is not DYNAMIC and not self.is_put_together(node.value)
        is_fixed = is_record or isinstance(node.slice, ast.Slice)
        container = self.visit(node.value) if is_fixed else self.sequence(node.value)
        return ast.Subscript(container, self.index(node.slice), node.ctx)

    def index(self, node: ast.expr) -> Any:
        """`node` as an index or a key."""
        if self.is_put_together(node):
            return self.sequence(node)
        known = self.scope.known(node)
        if isinstance(known, tuple) and all(isinstance(item, INTS) for item in known):
            items = "".join(f"ITEMS[{position}], " for position in range(len(known)))
            node = expression_at(f"({items})", node, ITEMS=node)
        return self.visit(node)

    def visit_Tuple(self, node: ast.Tuple) -> ast.expr:
        if self.parts(node):
            return self.as_state(node)
        return ast.Tuple([self.visit(each) for each in node.elts], node.ctx)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        parts = [self.visit(each.value) for each in node.values if isinstance(each, ast.FormattedValue)]
        return self.operate("label", node, *parts)


def literal(node: ast.AST) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return DYNAMIC


def _terms(node: ast.expr) -> list[ast.expr]:
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)
    return [*_terms(node.left), node.right] if is_sum else [node]  # type: ignore[attr-defined]


def _is_slice(node: ast.expr) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
