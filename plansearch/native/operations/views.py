"""Tuples, lists and strings that compiled code reads in place.

Numba's tuples are values whose length is part of their type: it would copy a whole table to read one item, could not
index rows of different lengths, and would compile anew for each length. A view is an address, a length and a step.
"""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_cast
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.cpython import slicing
from numba.extending import models, register_model, type_callable

from plansearch.native.operations.base import WORD, Code, Type, Value, is_int, is_number, refuse


class Label(types.Opaque):
    """A string that was put together. It can only name an action, which compiled code has no use for."""

    words = "a string that was put together"

    def unify(self, context: Any, other: Type) -> Type:
        return self if other == TEXT else None


class View(types.IterableType):
    """`kind` is the Python type that it stands for. A string's items are its code points."""

    def __init__(self, item: Type, kind: type) -> None:
        super().__init__(f"{kind.__name__} of {item}")
        self.item, self.kind = item, kind
        self.dtype = self if kind is str else item
        self.words = "a string" if kind is str else f"a {kind.__name__}"

    @property
    def iterator_type(self) -> Type:
        return Cursor(self)

    def can_convert_to(self, context: Any, other: Type) -> Any:
        is_alike = self.kind is tuple and isinstance(other, types.UniTuple) and other.dtype == self.item
        return Conversion.safe if is_alike or (self.kind is str and other == LABEL) else None


class Cursor(types.SimpleIteratorType):
    def __init__(self, view: View) -> None:
        super().__init__(f"iterator over a {view}", view.dtype)
        self.view = view


LABEL = Label("a string that was put together")
TEXT = View(types.int64, str)
register_model(Label)(models.OpaqueModel)


@register_model(View)
class ViewModel(models.StructModel):
    def __init__(self, manager: Any, view: View) -> None:
        members = [("first", types.CPointer(view.item)), ("length", types.int64), ("step", types.int64)]
        super().__init__(manager, view, members)


@register_model(Cursor)
class CursorModel(models.StructModel):
    def __init__(self, manager: Any, cursor: Cursor) -> None:
        super().__init__(manager, cursor, [("view", cursor.view), ("index", types.EphemeralPointer(types.int64))])


def make_view(code: Code, kind: View, first: Value, length: Value, step: Value) -> Value:
    view = code.context.make_helper(code.builder, kind)
    view.first, view.length, view.step = first, length, step
    return view._getvalue()


def length_of(code: Code, view: Value) -> Value:
    return code.builder.extract_value(view, 1)


def address_of(code: Code, view: Value, index: Value) -> Value:
    first, step = code.builder.extract_value(view, 0), code.builder.extract_value(view, 2)
    return code.builder.gep(first, [code.builder.mul(index, step)])


def item_of(code: Code, kind: View, view: Value, index: Value) -> Value:
    address = address_of(code, view, index)
    if kind == TEXT:
        return make_view(code, TEXT, address, WORD(1), WORD(1))
    return code.context.unpack_value(code.builder, kind.item, address, align=1)


def position(code: Code, index: Value, length: Value) -> Value:
    """`index` counted from the start. It must be in range."""
    counted = code.builder.select(code.compare(index, "<", 0), code.builder.add(index, length), index)
    code.fail_if(code.builder.icmp_unsigned(">=", counted, length))
    return counted


def python_kind(kind: Type) -> type | None:
    if isinstance(kind, View):
        return kind.kind
    return tuple if isinstance(kind, types.BaseTuple) else None


def equal(code: Code, left_kind: Type, left: Value, right_kind: Type, right: Value) -> Value:
    """Python's == on numbers, views and tuples of them."""
    build = code.builder
    if is_number(left_kind) and is_number(right_kind):
        return code.context.generic_compare(build, operator.eq, (left_kind, right_kind), (left, right))
    if python_kind(left_kind) is not python_kind(right_kind):
        return cgutils.false_bit
    if isinstance(right_kind, types.BaseTuple) and isinstance(left_kind, View):
        return equal(code, right_kind, right, left_kind, left)
    answer = cgutils.alloca_once_value(build, cgutils.false_bit)

    def require(*pair: Any) -> None:
        build.store(build.and_(build.load(answer), equal(code, *pair)), answer)

    if isinstance(left_kind, View):
        with build.if_then(code.compare(length_of(code, left), "==", length_of(code, right))):
            build.store(cgutils.true_bit, answer)
            with cgutils.for_range(build, length_of(code, left)) as loop:
                first, second = (
                    code.context.unpack_value(build, kind.item, address_of(code, view, loop.index), align=1)
                    for kind, view in [(left_kind, left), (right_kind, right)]
                )
                require(left_kind.item, first, right_kind.item, second)
    elif isinstance(right_kind, View):
        with build.if_then(code.compare(length_of(code, right), "==", len(left_kind))):
            build.store(cgutils.true_bit, answer)
            for index, kind in enumerate(left_kind):
                other = item_of(code, right_kind, right, WORD(index))
                require(kind, build.extract_value(left, index), right_kind.dtype, other)
    elif len(left_kind) == len(right_kind):
        build.store(cgutils.true_bit, answer)
        for index, (kind, other) in enumerate(zip(left_kind, right_kind, strict=True)):
            require(kind, build.extract_value(left, index), other, build.extract_value(right, index))
    return build.load(answer)


def is_comparable(kind: Type) -> bool:
    """Whether `equal` takes it."""
    if isinstance(kind, types.BaseTuple):
        return all(map(is_comparable, kind))
    return is_comparable(kind.item) if isinstance(kind, View) else is_number(kind)


@infer_global(operator.eq)
@infer_global(operator.ne)
class Equality(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        given = [types.unliteral(each) for each in arguments]
        if LABEL in given:
            refuse("a string that was put together can only name an action; compare ints")
        has_view = any(isinstance(each, View) for each in given)
        return signature(types.boolean, *given) if has_view and all(map(is_comparable, given)) else None


def _lower_equality(relation: Any) -> None:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Value:
        answer = equal(Code(context, builder), call.args[0], values[0], call.args[1], values[1])
        return answer if relation is operator.eq else builder.not_(answer)

    for pair in [(View, View), (View, types.Any), (types.Any, View)]:
        lower_builtin(relation, *pair)(lower)


_lower_equality(operator.eq)
_lower_equality(operator.ne)


@infer_global(operator.getitem)
class Indexing(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        view, index = arguments
        if isinstance(view, types.Array) and index == View(types.int64, tuple):
            return signature(view.dtype, view, types.UniTuple(types.int64, view.ndim))
        if not isinstance(view, View):
            return None
        if isinstance(index, types.SliceType):
            return signature(view, view, types.unliteral(index))
        return signature(view.dtype, view, types.int64) if is_int(index) else None


@lower_builtin(operator.getitem, View, types.Integer)
def _item(context: Any, builder: Any, call: Any, values: Any) -> Value:
    code, (view, index) = Code(context, builder), values
    return item_of(code, call.args[0], view, position(code, index, length_of(code, view)))


@lower_builtin(operator.getitem, View, types.SliceType)
def _slice(context: Any, builder: Any, call: Any, values: Any) -> Value:
    code, view, part = Code(context, builder), values[0], context.make_helper(builder, call.args[1], values[1])
    slicing.guard_invalid_slice(context, builder, call.args[1], part)
    slicing.fix_slice(builder, part, length_of(code, view))
    step = builder.mul(part.step, builder.extract_value(view, 2))
    return make_view(
        code, call.args[0], address_of(code, view, part.start), slicing.get_slice_length(builder, part), step
    )


@type_callable(len)
def _type_length(context: Any) -> Any:
    return lambda view: types.int64 if isinstance(view, View) else None


@lower_builtin(len, View)
def _length(context: Any, builder: Any, call: Any, values: Any) -> Value:
    return length_of(Code(context, builder), values[0])


@type_callable(bool)
def _type_truth(context: Any) -> Any:
    return lambda view: types.boolean if isinstance(view, View) else None


@lower_builtin(bool, View)
def _truth(context: Any, builder: Any, call: Any, values: Any) -> Value:
    code = Code(context, builder)
    return code.compare(length_of(code, values[0]), ">", 0)


@lower_builtin("getiter", View)
def _cursor(context: Any, builder: Any, call: Any, values: Any) -> Value:
    cursor = context.make_helper(builder, call.return_type)
    cursor.view, cursor.index = values[0], cgutils.alloca_once_value(builder, WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", Cursor)
@iternext_impl(RefType.BORROWED)
def _next(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    code, cursor = Code(context, builder), context.make_helper(builder, call.args[0], values[0])
    index = builder.load(cursor.index)
    is_valid = code.compare(index, "<", length_of(code, cursor.view))
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        result.yield_(item_of(code, call.args[0].view, cursor.view, index))
        builder.store(builder.add(index, WORD(1)), cursor.index)


@lower_cast(View, types.UniTuple)
def _to_tuple(context: Any, builder: Any, source: View, target: Type, view: Value) -> Value:
    code = Code(context, builder)
    code.fail_if(code.compare(length_of(code, view), "!=", len(target)))
    return context.make_tuple(builder, target, [item_of(code, source, view, WORD(at)) for at in range(len(target))])


@lower_cast(View, Label)
def _to_label(context: Any, builder: Any, source: View, target: Type, view: Value) -> Value:
    return context.get_dummy_value()
