"""Values in compiled code: telling their kinds apart, converting them, and holding them in memory."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from plansearch.native import header, objects
from plansearch.native.kinds import (
    ANY,
    NEVER,
    SYMBOL,
    TEXT,
    Box,
    Deferred,
    Either,
    Fixed,
    Kind,
    Record,
    Seq,
    is_tuple,
    item_of,
    options_of,
    plain,
)
from plansearch.native.translation.code import Unreachable, Word
from plansearch.native.translation.flow import (
    NOTHING,
    UNBOUND,
    UNKNOWN,
    Flow,
    Learned,
    Obstacle,
    Value,
    fields_of,
    record,
)

if TYPE_CHECKING:
    from plansearch.native.translation.constants import Constants

CHANGE = "a change to an attribute or a global", "keep what changes in the state, or change a copy"
MIN_CAPACITY = 8
MAX_FLOATS = 8  # as arguments of `call_on_doubles`


class Values(Flow):
    state_kind: Kind  # of the states that the program takes

    def __init__(self, learned: Learned, constants: "Constants") -> None:
        super().__init__(learned)
        self.constants = constants

    def ask(self, function: Any, arguments: Sequence[Value], result: Kind | None = None) -> Value:
        raise NotImplementedError

    def call_on_doubles(self, function: Any, doubles: Sequence[str]) -> Word:
        """The float that a function of Python's gives. It is not remembered, as floats seldom come twice."""
        callee = self.pointer(self.loaded(Value(self.constants.address(function))).word)
        letters = self.emit(f"getelementptr i8, ptr @doubles, i64 {MAX_FLOATS - len(doubles)}")
        arguments = ", ".join([f"ptr {callee}", f"ptr {letters}", *(f"double {each}" for each in doubles)])
        answer = self.emit(f"call ptr (ptr, ptr, ...) @PyObject_CallFunction({arguments})")
        with self.only_if(self.word_of(self.emit(f"icmp eq ptr {answer}, null")), is_rare=True):
            self.block.append("call void @PyErr_Clear()")
            self.fail()
        result = self.bits(self.emit(f"call double @PyFloat_AsDouble(ptr {answer})"))
        self.block.append(f"call void @Py_DecRef(ptr {answer})")
        return result

    def literal(self, value: Any) -> Value:
        return Value(self.constants.literal(value))

    def loaded(self, value: Value) -> Value:
        """With words, if it is a constant."""
        return self.convert(value, plain(value.kind)) if isinstance(value.kind, Fixed) else value

    def each(self, write: Callable[..., Value | None], *values: Value) -> Value:
        """`write(*values)` for each combination of kinds that they may have."""
        for position, value in enumerate(values):
            before, after = values[:position], values[position + 1 :]
            if isinstance(value.kind, Either):
                return self.split(value, lambda option: self.each(write, *before, option, *after))  # noqa: B023
            if isinstance(deferred := value.kind.cls, Deferred):
                return self.each(write, *before, self.ask(deferred.function, fields_of(value), deferred.result), *after)
            if value == UNKNOWN:
                raise Obstacle
            if value == UNBOUND:
                self.fail()
        return write(*values) or NOTHING

    def split(self, value: Value, write: Callable[[Value], Value | None], tag: int = 0) -> Value:
        options = options_of(value.kind)
        if not options:
            raise Unreachable

        def for_option() -> Value | None:
            place, option = self.place, options[tag]
            self.place = place._replace(path=self.path_to(option.family))
            result = write(Value(option, value.words[1 : 1 + option.width]))
            self.place = place
            return result

        is_option = 1 if tag == len(options) - 1 else self.compare("eq", value.word, tag)
        return self.branch(is_option, for_option, lambda: self.split(value, write, tag + 1))

    def convert(self, value: Value, kind: Kind) -> Value:
        """The same value as another kind. Python takes over if that cannot hold it."""
        source = value.kind
        if source == kind or (isinstance(source, Box) and isinstance(kind, Box)):
            return Value(kind, value.words)
        if source == NEVER:  # a variable that is not read before it is assigned
            return Value(kind, (0,) * kind.width)
        if isinstance(source, Either):
            return self.split(value, lambda option: self.convert(option, kind))
        if isinstance(source, Fixed) and source.plain is not None:
            words = self.constants.words(self, source, kind)
            self.fail_if(int(words is None and kind == source.plain))  # two items of a set have one digest
            return self.convert(self.loaded(value), kind) if words is None else Value(kind, words)
        if isinstance(source.cls, Deferred) and all(each.cls != source.cls for each in options_of(kind)):
            return self.each(lambda text: self.convert(text, kind), value)
        families = [each.family for each in kind.options] if isinstance(kind, Either) else []
        if source.family in families:
            tag = families.index(source.family)
            words = tag, *self.convert(value, options_of(kind)[tag]).words
            return Value(kind, words + (0,) * (kind.width - len(words)))
        if ANY in (source, kind) or (source, kind) == (TEXT, SYMBOL):
            return self.ask(_same, [value], kind)
        if source.cls != kind.cls:
            self.fail()
        if isinstance(kind, Record):
            return Value(
                kind, record(kind.cls, map(self.convert, self.unpack(value, len(kind.fields)), kind.fields)).words
            )
        if not isinstance(kind, Seq):
            self.fail()
        return self._as_seq(value, kind)

    def _as_seq(self, value: Value, kind: Seq) -> Value:
        if isinstance(value.kind, Record):
            words = [word for each in fields_of(value) for word in self.convert(each, kind.item).words]
            self.store(address := self.allocate(len(words)), words)
            return Value(kind, (address, len(value.kind.fields)))
        items = self.view(value)
        words = [self._converted(items, kind.item), items.words[1]]
        if kind.is_indexed:
            words += [self._converted(Value(items.kind, (value.words[2], words[1])), kind.item), *value.words[3:]]
        return Value(kind, tuple(words))

    def _converted(self, items: Value, item: Kind) -> Word:
        if item_of(items.kind) in (item, NEVER):
            return items.word
        self.copy(address := self.allocate(self.compute("mul", items.words[1], item.width)), items, item)
        return address

    def copy(self, target: Word, items: Value, item: Kind) -> None:
        """Write the items of a `Seq` as that kind."""
        if item_of(items.kind) == item and not isinstance(items.words[1], int):
            self.move(target, items.word, self.compute("mul", items.words[1], item.width))
            return
        with self.repeat(items.words[1]) as index:
            self.store(self.offset(target, index, item.width), self.convert(self.item(items, index), item).words)

    def view(self, value: Value) -> Value:
        """The items of a tuple, string, list or set, as they are now, as a `Seq`."""
        kind = plain(value.kind)
        if isinstance(kind, Record) and is_tuple(kind):
            return Value(Seq(tuple, item_of(kind)), self.convert(value, Seq(kind.cls, item_of(kind))).words)
        if kind == SYMBOL and isinstance(value.kind, Fixed):
            return self.convert(value, TEXT)
        words = self.loaded(value).words
        if kind == SYMBOL:
            return Value(
                TEXT, (self.of_object(words[0], objects.LETTERS), self.of_object(words[0], objects.LETTER_COUNT))
            )
        if not isinstance(kind, Seq | Box):
            self.fail()
        self.reads += [kind.contents] if isinstance(kind, Box) else []
        return Value(Seq(kind.cls, kind.item), words[:2] if isinstance(kind, Seq) else self.read(words[0], 2))

    def of_object(self, index: Word, field: int) -> Word:
        table = self.load(self.header(header.OBJECTS))
        return self.load(self.offset(table, index, objects.OBJECT_WORDS), field)

    def read(self, address: Word, count: int) -> tuple[Word, ...]:
        return tuple(self.load(address, index) for index in range(count))

    def item(self, items: Value, index: Word) -> Value:
        """Of a `Seq`, without a look at its length."""
        if (kind := item_of(items.kind)) == NEVER:
            raise Unreachable
        return Value(kind, self.read(self.offset(items.word, index, kind.width), kind.width))

    def unpack(self, value: Value, count: int) -> list[Value]:
        """The fields of a record, or the items of what has a `view`. There must be that many."""
        if isinstance((value := self.loaded(value)).kind, Record):
            self.fail_if(int(len(value.kind.fields) != count))
            return fields_of(value)
        self.fail_if(self.compare("ne", (items := self.view(value)).words[1], count))
        return [self.item(items, index) for index in range(count)]

    def new_box(self, cls: type, is_brief: bool = False) -> Value:
        """It `is_brief` if it is not used once this place is reached again."""
        self.store(address := self.on_stack(3) if is_brief else self.allocate(3), (0, 0, 0))
        return Value(Box(cls, self.contents()), (address,))

    def changing(self, box: Value, item: Kind = NEVER) -> Kind:
        """Note that a box changes, and may get such an item. Returns the kind of its items."""
        if not isinstance(box.kind, Box):
            raise Obstacle(*CHANGE, is_pure=False)
        self.require_unread(box.kind.contents.linked)
        box.kind.contents.widen(plain(item))
        self.effects.append(min(self.births.get(each, 0) for each in box.kind.contents.linked))
        return box.kind.item

    def grow(self, box: Value, count: Word) -> Word:
        """Lengthen a box by that many items, and give their address."""
        width, length = item_of(box.kind).width, self.load(box.word, 1)
        needed = self.compute("add", length, count)
        with self.only_if(self.compare("sgt", needed, self.load(box.word, 2))):
            capacity = self.compute("add", self.compute("add", needed, length), MIN_CAPACITY)
            address = self.allocate(self.compute("mul", capacity, width))
            with self.only_if(length, is_rare=True):
                self.move(address, self.load(box.word), self.compute("mul", length, width))
            self.store(box.word, [address])
            self.store(box.word, [capacity], 2)
        self.store(box.word, [needed], 1)
        return self.offset(self.load(box.word), length, width)


def _same(value: Any) -> Any:
    return value
