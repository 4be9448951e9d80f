"""The few functions that the rest of the library is made of. Unless one says so, it checks nothing."""

import copy
import dataclasses
import itertools
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from plansearch.native import data, header
from plansearch.native.kinds import (
    ANY,
    BOOL,
    INT,
    NEVER,
    SETS,
    SYMBOL,
    Box,
    Fixed,
    Number,
    Record,
    Seq,
    field_names,
    is_tuple,
    item_of,
    join,
    parts_of,
    plain,
)
from plansearch.native.library.registry import FUNCTIONS, primitive, stands_for
from plansearch.native.translation.flow import NOTHING, Obstacle, Value, boolean, fields_of, integer, record

if TYPE_CHECKING:
    from plansearch.native.translation.operators import Operators


def known(value: Value) -> Any:
    if not isinstance(value.kind, Fixed):
        raise Obstacle("a class that is not known beforehand", "name it here")
    return value.kind.value


@primitive()
def refuse(code: "Operators", construct: Value, advice: Value) -> None:
    raise Obstacle(known(construct), known(advice))


@primitive()
def undefined(code: "Operators") -> Value:
    """For a variable that is assigned before it is read."""
    return Value(NEVER)


@primitive()
def make(code: "Operators", cls: Value, *fields: Value) -> Value:
    return record(known(cls), fields)


@stands_for(isinstance)
@primitive()
def is_instance(code: "Operators", value: Value, classes: Value) -> Value:
    kind = plain(value.kind)
    wanted = tuple(map(known, fields_of(classes))) if isinstance(classes.kind, Record) else known(classes)
    if kind == ANY:
        return code.ask(isinstance, [value, classes], BOOL)
    if isinstance(kind, Fixed):
        return boolean(int(isinstance(kind.value, wanted)))
    if kind.cls is dict and not code.place.frame.definition.is_library:  # it may be of a subclass
        code.fail()
    return boolean(int(isinstance(kind.cls, type) and issubclass(kind.cls, wanted)))


@stands_for(type)
@primitive()
def type_(code: "Operators", value: Value) -> Value:
    kind = plain(value.kind)
    is_known = isinstance(kind.cls, type) and kind.cls not in (object, dict)
    code.fail_if(int(not (is_known or code.place.frame.definition.is_library)))
    return Value(data.fixed_code(kind.cls if is_known else object))


@stands_for(len)
@primitive()
def len_(code: "Operators", value: Value) -> Value:
    return code.length(value)


@primitive()
def is_record(code: "Operators", value: Value) -> Value:
    """Whether it is a tuple whose length is known."""
    return boolean(int(is_tuple(kind := plain(value.kind)) and isinstance(kind, Record)))


@primitive()
def is_iterator(code: "Operators", value: Value) -> Value:
    return boolean(int(getattr(value.kind.cls, "is_called", False)))


@primitive()
def has_view(code: "Operators", value: Value) -> Value:
    """Whether a loop over it gives the items of its `view`."""
    kind = plain(value.kind)
    is_stored = is_tuple(kind) or kind == SYMBOL or (isinstance(kind, Seq | Box) and kind.cls not in SETS)
    return boolean(int(is_stored and not code.users(value, "__iter__")))


@primitive(kept=1)
def holds_sets(code: "Operators", value: Value) -> Value:
    """Values in an order of the user's may tie without being equal, so with those the order of a set matters."""
    parts = list(parts_of(plain(value.kind)))
    code.effects += [0 for part in parts if code.users(Value(part), "__lt__") or code.users(Value(part), "__gt__")]
    return boolean(int(any(part.cls in SETS for part in parts)))


@primitive()
def for_fields(code: "Operators", function: Value, items: Value) -> Value:
    """`tuple(map(function, items))` for a record, whose fields keep their own kinds."""
    place, results = code.place, []
    for position, each in enumerate(fields_of(code.loaded(items))):
        code.place = place._replace(path=code.path_to(position))
        results.append(code.call(function, [each], {}))
        code.place = place
    return record(tuple, results)


@primitive()
def as_record(code: "Operators", items: Value, count: Value) -> Value:
    """It checks the length."""
    return record(tuple, code.unpack(items, code.constant(count) or 0))


@stands_for(dataclasses.replace, attrs.evolve, getattr(copy, "replace", attrs.evolve))
@primitive()
def evolved(code: "Operators", original: Value, /, **changes: Value) -> Value:
    kind, by_name = plain(original.kind), changes.pop("**", None)
    if not (isinstance(kind, Record) and (names := field_names(kind.cls)) and set(changes) <= set(names)):
        raise Obstacle("this copy with changes", "give it a NamedTuple or a frozen dataclass, and names of its fields")
    fields = dict(zip(names, fields_of(code.loaded(original)), strict=True)) | changes
    if by_name is not None:
        others = code.literal(tuple(name for name in names if name not in changes))
        code.iterate(by_name, lambda name: code.fail_if(code.compute("xor", code.contains(others, name), 1)))
        fields = {name: code.method(by_name, "get", [code.literal(name), old], {}) for name, old in fields.items()}
    return record(kind.cls, fields.values()) if is_tuple(kind) else code.call_function(kind.cls, **fields)


@stands_for(getattr)
@primitive()
def getattr_(code: "Operators", value: Value, name: Value) -> Value:
    if isinstance(name.kind, Fixed) and name.kind.is_literal and "." not in name.kind.value:
        return code.attribute(value, name.kind.value, f"the attribute {name.kind.value}")
    if not (names := field_names(plain(value.kind).cls)) or not isinstance(plain(value.kind), Record):
        raise Obstacle("getattr of a name that is not known beforehand", "use a dict")
    position = code.method(code.literal(names), "index", [name], {})
    return code.subscript(record(tuple, fields_of(code.loaded(value))), position)


@primitive()
def view(code: "Operators", items: Value, cls: Value) -> Value:
    """Its items as they lie in memory, as a value of that class."""
    run = code.view(items)
    return Value(Seq(known(cls), SYMBOL if known(cls) is str else item_of(run.kind)), run.words)


@primitive()
def window(code: "Operators", items: Value, start: Value, count: Value) -> Value:
    """A part of the `view`."""
    run = code.view(items)
    return Value(run.kind, (code.offset(run.word, code.index(start), item_of(run.kind).width), code.index(count)))


@primitive()
def strided(code: "Operators", items: Value, start: Value, step: Value, count: Value) -> Value:
    """A copy of that many items, `step` apart."""
    run, first, stride, length = code.view(items), code.index(start), code.index(step), code.index(count)
    width = item_of(run.kind).width
    address = code.allocate(code.compute("mul", length, width))
    with code.repeat(length) as index:
        item = code.item(run, code.compute("add", first, code.compute("mul", index, stride)))
        code.store(code.offset(address, index, width), item.words)
    return Value(run.kind, (address, length))


@primitive()
def joined(code: "Operators", *parts: Value) -> Value:
    """A copy of the items of them all, as a tuple."""
    runs, item, count = [], NEVER, integer(0).word
    for part in parts:  # the fields of a record need not lie in memory first
        is_short = isinstance(part.kind, Record)
        runs.append(part if is_short else code.view(part))
        item, count = join(item, item_of(runs[-1].kind)), code.compute("add", count, code.length(runs[-1]).word)
    start = address = code.allocate(code.compute("mul", count, item.width))
    for run in runs:
        if isinstance(run.kind, Record):
            code.store(address, [word for each in fields_of(run) for word in code.convert(each, item).words])
        else:
            code.copy(address, run, item)
        address = code.offset(address, code.length(run).word, item.width)
    return Value(Seq(tuple, item), (start, count))


@primitive()
def fetch(code: "Operators", items: Value, position: Value) -> Value:
    return code.item(code.view(items), code.index(position))


@primitive()
def position_of(code: "Operators", index: Value, length: Value) -> Value:
    """It checks the index, which may count from the end."""
    return integer(code.position(index, code.index(length)))


@primitive()
def new(code: "Operators", cls: Value) -> Value:
    """An empty list, set or deque."""
    return code.new_box(known(cls))


@primitive()
def scratch(code: "Operators", cls: Value) -> Value:
    """The same, for a function that returns at most a `view` of it."""
    return code.new_box(known(cls), is_brief=True)


@primitive(kept=1)
def put(code: "Operators", box: Value, position: Value, item: Value) -> None:
    kind = code.changing(box, item.kind)
    words = code.convert(item, kind).words
    code.store(code.offset(code.load(box.word), code.index(position), kind.width), words)


@primitive(kept=1)
def push(code: "Operators", box: Value, item: Value) -> None:
    words = code.convert(item, code.changing(box, item.kind)).words
    code.store(code.grow(box, 1), words)


@primitive()
def push_all(code: "Operators", box: Value, items: Value) -> None:
    run = code.view(items)
    kind = code.changing(box, item_of(run.kind))
    code.copy(code.grow(box, run.words[1]), run, kind)


@primitive()
def splice(code: "Operators", box: Value, position: Value, change: Value) -> None:
    """Make room for that many items at a position; or, for a negative number, take as many out."""
    width, at, count = code.changing(box).width, code.index(position), code.index(change)
    length = code.load(box.word, 1)
    code.grow(box, count)
    source = code.select(code.compare("slt", count, 0), code.compute("sub", at, count), at)
    start, moved = code.offset(code.load(box.word), source, width), code.compute("sub", length, source)
    with code.only_if(moved):
        code.move(code.offset(start, count, width), start, code.compute("mul", moved, width))


@primitive()
def drop_first(code: "Operators", box: Value) -> None:
    width = code.changing(box).width
    address, length, capacity = code.read(box.word, 3)
    code.store(
        box.word, [code.offset(address, 1, width), code.compute("sub", length, 1), code.compute("sub", capacity, 1)]
    )


@primitive()
def read_early(code: "Operators", iterable: Value) -> Value:
    """Its items as a tuple. Until the calling generator ends, nothing may change that they were computed from."""
    if getattr(getattr(iterable.kind.cls, "definition", None), "function", None) is FUNCTIONS[itertools.count]:
        raise Obstacle("count() after another argument of zip", "use enumerate")
    first = len(code.reads)
    items = code.call_function(tuple, iterable)
    frame = code.place.frame
    while not frame.definition.is_generator and frame.caller:
        frame = frame.caller
    began = code.births[frame.scope.path]
    older = {
        each for each in code.reads[first:] if code.births.get(each[0] if isinstance(each, tuple) else each, 0) < began
    }
    code.read_early.setdefault(frame.scope.path, set()).update(older)
    return items


@primitive(kept=1)
def digest(code: "Operators", value: Value) -> Value:
    return integer(code.digest(value))


@primitive(kept=1)
def hash_of(code: "Operators", value: Value) -> Value:
    return code.ask(hash, [value], INT)


@primitive()
def order_matters(code: "Operators") -> None:
    """To the loops over sets that this is in."""
    code.effects.append(0)


@primitive()
def wrapping_product(code: "Operators", left: Value, right: Value) -> Value:
    return integer(code.compute("mul", code.index(left), code.index(right)))


@primitive()
def index_of(code: "Operators", members: Value) -> Value:
    """The items and the hash table of a set among the constants; None for another."""
    kind = plain(members.kind)
    if not (isinstance(kind, Seq) and kind.is_indexed):
        return NOTHING
    _, count, items, *slots = code.loaded(members).words
    return record(tuple, [Value(Seq(tuple, kind.item), (items, count)), Value(Seq(tuple, INT), tuple(slots))])


@primitive()
def word_at(code: "Operators", address: Value, index: Value) -> Value:
    return integer(code.load(code.index(address), code.index(index)))


@primitive()
def number_at(code: "Operators", address: Value, sample: Value) -> Value:
    """An item of an array, of the sample's type."""
    kind = known(sample) if isinstance(plain(sample.kind), Fixed) else sample.kind.cls
    dtype = np.dtype(kind)
    name = {"float32": "float", "float64": "double"}.get(dtype.name, f"i{8 * dtype.itemsize}")
    item = code.emit(f"load {name}, ptr {code.pointer(code.index(address))}, align 1")
    if dtype.kind == "f":
        item = code.bits(item if name == "double" else code.emit(f"fpext float {item} to double"))
    elif name != "i64":
        item = code.emit(f"{'sext' if dtype.kind == 'i' else 'zext'} {name} {item} to i64")
    return Value(Number(kind), (code.compare("ne", item, 0) if dtype.kind == "b" else item,))


@primitive()
def header_at(code: "Operators", place: Value) -> Value:
    """A word of the header that Python may change during the call."""
    return integer(code.load("%block", code.index(place)))


@primitive()
def ask_python(code: "Operators", question: Value, scattered: Value) -> Value:
    """The address of the answer."""
    code.store("%block", [*question.words, scattered.word], header.QUESTION)
    code.call_python(header.ASK)
    code.fail_if(code.compare("eq", answer := code.load("%block", header.QUESTION), 0))
    return integer(answer)


@primitive(kept=1)
def with_item(code: "Operators", items: Value, index: Value, item: Value) -> Value:
    """A copy of a tuple, with another item at an index, which it checks."""
    if isinstance(items.kind, Record) and (position := code.constant(index)) is not None:
        fields = fields_of(items)
        fields[int(code.position(integer(position), len(fields)))] = item
        return record(tuple, fields)
    run = code.view(items)
    kind, at = join(item_of(run.kind), plain(item.kind)), code.position(index, run.words[1])
    code.copy(address := code.allocate(code.compute("mul", run.words[1], kind.width)), run, kind)
    code.store(code.offset(address, at, kind.width), code.convert(item, kind).words)
    return Value(Seq(tuple, kind), (address, run.words[1]))
