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
from plansearch.native.operations.tables import Lookup, Table, require_key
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
from plansearch.native.states import MAX_LENGTH

INTS = View(types.int64, tuple)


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


@operation
def empty() -> Definition:
    """A view with room on the stack, for `appended`."""

    def write(code: Code) -> Value:
        return make_view(code, INTS, cgutils.alloca_once(code.builder, WORD, size=MAX_LENGTH), WORD(0), WORD(1))

    return INTS, write


@operation
def appended(items: Type, item: Type) -> Definition:
    if not is_int(item):
        refuse(f"tuple(...) makes states and keys, which hold ints, but this is {in_words(item)}; use a list")

    def write(code: Code, view: Value, value: Value) -> Value:
        first, length = code.builder.extract_value(view, 0), length_of(code, view)
        code.fail_if(code.compare(length, "==", MAX_LENGTH), Fault.LENGTH)
        code.builder.store(code.word(value, item), code.builder.gep(first, [length]))
        return make_view(code, INTS, first, code.builder.add(length, WORD(1)), WORD(1))

    return INTS, write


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
    if isinstance(sequence, Table):
        require_key(wanted)
        return types.boolean, lambda code, key, table: code.builder.not_(Lookup(code, table, wanted, key).is_absent())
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


@operation
def joined(*parts: Type) -> Definition:
    """The ints of the parts end to end, as a view of the stack."""
    if not all(isinstance(part, View | types.UniTuple) and is_int(part.dtype) for part in parts):
        refuse("only tuples of ints can be joined; loop over the items")
    start, parts_of = empty()[1], [view(part) for part in parts]

    def write(code: Code, *values: Value) -> Value:
        build, length = code.builder, WORD(0)
        first = build.extract_value(start(code), 0)
        for (kind, make), value in zip(parts_of, values, strict=True):
            items = make(code, value)
            offset, length = length, build.add(length, length_of(code, items))
            code.fail_if(code.compare(length, ">", MAX_LENGTH), Fault.LENGTH)
            with cgutils.for_range(build, length_of(code, items)) as loop:
                item = code.word(item_of(code, kind, items, loop.index), kind.item)
                build.store(item, build.gep(first, [build.add(offset, loop.index)]))
        return make_view(code, INTS, first, length, WORD(1))

    return INTS, write


@operation
def as_state(form: Type, items: Type) -> Definition:
    """A view of the stack as a tuple that lasts. Only a state's length is known."""
    result = form.instance_type
    if not isinstance(result, types.UniTuple):
        refuse("a tuple that is put together must be a state or a key, but this domain's states are ints")

    def write(code: Code, _: Value, value: Value) -> Value:
        code.fail_if(code.compare(length_of(code, value), "!=", len(result)), Fault.LENGTH)
        return code.cast(value, items, result)

    return result, write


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
