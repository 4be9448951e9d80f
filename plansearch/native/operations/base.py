"""How an operation is defined.

An operation is called as `name(block, site, *arguments)`. Its definition takes the arguments' types, and gives the
result's type and a function that writes the instructions. They are written in place, not as Numba overloads, each of
which would take as long to compile as a user's method.
"""

from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature

from plansearch.native import header
from plansearch.native.faults import Fault

Type: TypeAlias = Any  # Numba's
Value: TypeAlias = Any  # LLVM's
Definition = tuple[Type, Callable[..., Value]]
WORD = ir.IntType(64)
DOUBLE = ir.DoubleType()
OURS = "jit__"  # begins every name that we add
ADVICE_MARKS = "⟦", "⟧"  # these set our words apart in Numba's report
MAY_TAKE_NONE = ("view", "assigned", "label")
OPERATIONS: dict[str, object] = {}
TYPING = cpu_target.typing_context


class Code:
    """The place in a function where an operation is being written."""

    def __init__(self, context: Any, builder: Any, block: Value = None, site: Value = None) -> None:
        self.context, self.builder, self.block, self.site = context, builder, block, site

    def slot(self, index: int) -> Value:
        return self.builder.gep(self.block, [WORD(index)])

    def fail_if(self, condition: Value, fault: Fault = Fault.UNKNOWN) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            if self.block is not None:
                self.builder.store(WORD(int(fault)), self.slot(header.FAULT))
                self.builder.store(self.site, self.slot(header.SITE))
            self.context.call_conv.return_user_exc(self.builder, ValueError)

    def compare(self, left: Value, relation: str, right: Value | int) -> Value:
        return self.builder.icmp_signed(relation, left, WORD(right) if isinstance(right, int) else right)

    def cast(self, value: Value, source: Type, target: Type) -> Value:
        if (source, target) == (types.int64, types.float64):  # on purpose, so it may round
            return self.builder.sitofp(value, DOUBLE)
        return self.context.cast(self.builder, value, source, target)

    def word(self, value: Value, source: Type) -> Value:
        """Any int or bool, as 64 bits with a sign."""
        result = self.cast(value, source, types.int64)
        if source == types.uint64:
            self.fail_if(self.compare(result, "<", 0), Fault.OVERFLOW)
        return result

    def borrowed(self, value: Value, kind: Type) -> Value:
        """An argument, or a part of one, as a result."""
        self.context.nrt.incref(self.builder, kind, value)
        return value

    def constant(self, pointer: Value) -> Value:
        """What `pointer` points to, which does not change during a call: it need not be read anew in a loop."""
        value = self.builder.load(pointer, align=8)
        value.set_metadata("invariant.load", self.builder.module.add_metadata([]))
        return value


def define(name: str, definition: Callable[..., Definition]) -> None:
    def handle() -> None: ...

    class Template(AbstractTemplate):
        key = handle

        def generic(self, arguments: Any, keywords: Any) -> Any:
            given = [types.unliteral(each) for each in arguments]
            if name not in MAY_TAKE_NONE:  # Numba then raises on None
                given = [each.type if isinstance(each, types.Optional) else each for each in given]
            return signature(definition(*given[2:])[0], *given)

    @lower_builtin(handle, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Value:
        result = definition(*call.args[2:])[1](Code(context, builder, *values[:2]), *values[2:])
        return context.get_dummy_value() if result is None else result

    infer_global(handle, types.Function(Template))
    OPERATIONS[name] = handle


def operation(definition: Callable[..., Definition]) -> Callable[..., Definition]:
    define(definition.__name__, definition)
    return definition


def numbas(function: Any, *arguments: Type) -> Definition:
    """Numba's own `function`."""
    kind = TYPING.resolve_value_type(function)
    call = TYPING.resolve_function_type(kind, arguments, {})

    def write(code: Code, *values: Value) -> Value:
        converted = list(map(code.cast, values, arguments, call.args))
        return code.context.get_function(kind, call)(code.builder, converted)

    return call.return_type, write


def refuse(advice: str) -> NoReturn:
    raise TypingError(advice.join(ADVICE_MARKS))


def is_int(kind: Type) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def is_number(kind: Type) -> bool:
    return is_int(kind) or isinstance(kind, types.Float)


def in_words(kind: Type) -> str:
    """A type as a user would call it."""
    if is_number(kind):
        return "an int" if is_int(kind) else "a float"
    if isinstance(kind, types.BaseTuple):
        items = ", ".join(dict.fromkeys(in_words(item) for item in kind))
        return f"a tuple of {len(kind)} items (among them {items})"
    known = {types.Array: "an array", types.List: "a list", types.NoneType: "None"}
    return known.get(type(kind)) or getattr(kind, "words", "another kind of value")
