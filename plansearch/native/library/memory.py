"""The primitives that read and write memory. Unless one says so, it checks nothing."""

import operator
from typing import TYPE_CHECKING

import numpy as np

from plansearch.native import header
from plansearch.native.kinds import INT, NEVER, SYMBOL, Fixed, Number, Object, Record, Seq, item_of, join, plain
from plansearch.native.library.primitives import known
from plansearch.native.library.registry import primitive
from plansearch.native.translation.flow import NOTHING, Value, fields_of, integer, record

if TYPE_CHECKING:
    from plansearch.native.translation.operators import Operators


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
    if isinstance(sample.kind, Object):
        return Value(sample.kind, (code.load(code.index(address)),))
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
def ask_item(code: "Operators", container: Value, others: Value, key: Value) -> Value:
    """`container[key]`, which is expected to be like those other items."""
    return code.ask(operator.getitem, [container, key], item_of(others.kind))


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
