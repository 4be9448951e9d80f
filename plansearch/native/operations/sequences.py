"""Searching, changing and joining sequences."""

import operator
from collections.abc import Callable

from numba.core import cgutils, types

from plansearch.native.faults import Fault
from plansearch.native.operations import arithmetic
from plansearch.native.operations.base import (
    TYPING,
    WORD,
    Code,
    Definition,
    Type,
    Value,
    in_words,
    is_int,
    is_number,
    numbas,
    operation,
    refuse,
)
from plansearch.native.operations.views import (
    LABEL,
    TEXT,
    View,
    equal,
    is_comparable,
    item_of,
    length_of,
    make_view,
    position,
)


@operation
def view(kind: Type) -> Definition:
    """A tuple as a view of a copy on the stack, to be used at once; anything else as it is."""
    item = TYPING.unify_types(*kind) if isinstance(kind, types.BaseTuple) and len(kind) else None
    if item is None or not is_comparable(item):
        return kind, lambda code, value: code.borrowed(value, kind)
    result = View(types.unliteral(item), tuple)

    def write(code: Code, value: Value) -> Value:
        build = code.builder
        first = cgutils.alloca_once(build, code.context.get_data_type(result.item), size=len(kind))
        for index, each in enumerate(kind):
            converted = code.cast(build.extract_value(value, index), each, result.item)
            code.context.pack_value(build, result.item, converted, build.gep(first, [WORD(index)]))
        return make_view(code, result, first, WORD(len(kind)), WORD(1))

    return result, write


def _search(sequence: Type, wanted: Type) -> Callable[[Code, Value, Value], Value]:
    """Writes the search for an item's first position, which gives -1 if there is none."""

    def write(code: Code, items: Value, value: Value) -> Value:
        build, found = code.builder, cgutils.alloca_once_value(code.builder, WORD(-1))
        if sequence == TEXT:  # where Python would look for a longer part
            code.fail_if(code.compare(length_of(code, value), "!=", 1))
        with cgutils.for_range(build, length_of(code, items)) as loop:
            is_wanted = equal(code, sequence.dtype, item_of(code, sequence, items, loop.index), wanted, value)
            with build.if_then(is_wanted):
                build.store(loop.index, found)
                loop.do_break()
        return build.load(found)

    if not (is_comparable(sequence) and is_comparable(wanted)) or (sequence == TEXT != wanted):
        refuse(f"{in_words(wanted)} cannot be looked for in {in_words(sequence)}")
    return write


@operation
def contains(wanted: Type, sequence: Type) -> Definition:
    if isinstance(sequence, View):
        search = _search(sequence, wanted)
        return types.boolean, lambda code, value, items: code.compare(search(code, items, value), ">=", 0)
    result, write = numbas(operator.contains, sequence, wanted)
    return result, lambda code, value, items: write(code, items, value)


def _list_index(items: list[int], value: int) -> int:
    return items.index(value)


@operation
def index(sequence: Type, wanted: Type) -> Definition:
    if isinstance(sequence, types.List):
        call = types.int64(sequence, wanted)
        return types.int64, lambda code, *values: code.context.compile_internal(code.builder, _list_index, call, values)
    if not isinstance(sequence, View):
        refuse(f".index searches a tuple or a list, not {in_words(sequence)}")
    search = _search(sequence, wanted)

    def write(code: Code, items: Value, value: Value) -> Value:
        found = search(code, items, value)
        code.fail_if(code.compare(found, "<", 0))
        return found

    return types.int64, write


def length_and_items(kind: Type) -> tuple[Callable[..., Value], Callable[..., Value]]:
    """Write the length of a sequence of ints, and its item at an index."""
    if not (isinstance(kind, View | types.List | types.Array | types.UniTuple) and is_int(kind.dtype)):
        refuse(f"a state is made of ints, but this is {in_words(kind)}")
    item = numbas(operator.getitem, kind, types.int64)[1]
    return numbas(len, kind)[1], lambda code, items, at: code.word(item(code, items, at), kind.dtype)


@operation
def joined(form: Type, *parts: Type) -> Definition:
    """The parts end to end, as a state."""
    result = form.instance_type
    if not isinstance(result, types.UniTuple):
        refuse("a tuple can be put together only as a state, but this domain's states are ints")
    readers = [length_and_items(part) for part in parts]

    def write(code: Code, _: Value, *values: Value) -> Value:
        build, filled = code.builder, WORD(0)
        state = cgutils.alloca_once(build, code.context.get_value_type(result))
        for (length, item), value in zip(readers, values, strict=True):
            count = length(code, value)
            code.fail_if(code.compare(build.add(filled, count), ">", len(result)), Fault.LENGTH)
            with cgutils.for_range(build, count) as loop:
                build.store(item(code, value, loop.index), build.gep(state, [WORD(0), build.add(filled, loop.index)]))
            filled = build.add(filled, count)
        code.fail_if(code.compare(filled, "!=", len(result)), Fault.LENGTH)
        return build.load(state)

    return result, write


@operation
def concatenated(form: Type, *parts: Type) -> Definition:
    """A sum with a slice in it."""
    if not all(isinstance(part, View | types.BaseTuple) and part != TEXT for part in parts):
        refuse("slices can be added only to make a state of tuples; loop over the items")
    return joined(form, *parts)


@operation
def equally_long(*parts: Type) -> Definition:
    """The arguments of a strict `zip`."""
    result, lengths = types.Tuple(parts), [numbas(len, part)[1] for part in parts]

    def write(code: Code, *values: Value) -> Value:
        first, *rest = (length(code, value) for length, value in zip(lengths, values, strict=True))
        for other in rest:
            code.fail_if(code.compare(first, "!=", other))
        return code.borrowed(code.context.make_tuple(code.builder, result, values), result)

    return result, write


@operation
def replaced(form: Type, state: Type, at: Type, value: Type) -> Definition:
    if not (is_int(at) and is_int(value)):
        refuse(f"replaced takes an index and an int, not {in_words(at)} and {in_words(value)}")
    is_view = isinstance(state, View) and state.item == types.int64 and isinstance(form.instance_type, types.UniTuple)
    if not (is_view or (isinstance(state, types.BaseTuple) and all(map(is_int, state)))):
        refuse(f"replaced takes a tuple of ints, not {in_words(state)}")
    result = form.instance_type if is_view else types.UniTuple(types.int64, len(state))

    def write(code: Code, _: Value, items: Value, where: Value, new: Value) -> Value:
        build, new = code.builder, code.word(new, value)
        where = position(code, code.word(where, at), WORD(len(result)))
        old = cgutils.unpack_tuple(build, code.cast(items, state, result))
        changed = [build.select(code.compare(where, "==", place), new, item) for place, item in enumerate(old)]
        return code.context.make_tuple(build, result, changed)

    return result, write


@operation
def store(container: Type, at: Type, value: Type) -> Definition:
    """`container[at] = value`, where Numba would cut the value down to the container's type."""
    if not isinstance(container, types.List | types.Array):
        refuse(
            "only a list or an array that the method made can be changed; for a state, use replaced(state, i, value)"
        )
    item = container.dtype
    if isinstance(container, types.List) and is_number(value) and TYPING.unify_types(item, value) != item:
        refuse(f"the items of a list have one type, so start this one with {in_words(value)}, as in [0.0] * n")
    must_fit = isinstance(item, types.Integer) and is_number(value)
    assign = numbas(operator.setitem, container, at, item if must_fit else value)[1]
    to_int = arithmetic.to_int("llvm.trunc", value)[1] if must_fit else None

    def write(code: Code, items: Value, where: Value, new: Value) -> None:
        assign(code, items, where, new if to_int is None else arithmetic.narrowed(code, to_int(code, new), item))

    return types.none, write


@operation
def label(*parts: Type) -> Definition:
    """The name of an action, made of these parts."""
    return LABEL, lambda code, *values: None
