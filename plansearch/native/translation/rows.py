"""Flattening values, as layout.py does it in Python, and reading them back."""

from plansearch.native.kinds import INT, Either, Kind, Record, is_flat, item_of
from plansearch.native.translation.code import Word
from plansearch.native.translation.flow import Value, fields_of, record
from plansearch.native.translation.values import Values


def flat_size(code: Values, value: Value) -> Word:
    """Its words, when it is flattened."""
    kind = value.kind
    if is_flat(kind):
        return kind.width
    total = code.variable(int(not isinstance(kind, Record)))  # for a tag or a length

    def add(part: Value) -> None:
        size = flat_size(code, part)
        code.put(total, code.compute("add", code.get(total), size))

    if isinstance(kind, Either):
        code.split(value, add)
    elif isinstance(kind, Record):
        for each in fields_of(value):
            add(each)
    elif is_flat(item := item_of(kind)):
        return code.compute("add", code.compute("mul", code.view(value).words[1], item.width), 1)
    else:
        with code.repeat((items := code.view(value)).words[1]) as index:
            add(code.item(items, index))
    return code.get(total)


def flatten(code: Values, value: Value, cursor: str) -> None:
    """Write `value` where the variable `cursor` points, and move that on."""
    kind = value.kind
    if is_flat(kind):
        code.store(address := code.get(cursor), value.words)
        code.put(cursor, code.offset(address, kind.width))
    elif isinstance(kind, Record):
        for each in fields_of(value):
            flatten(code, each, cursor)
    elif isinstance(kind, Either):
        flatten(code, Value(INT, value.words[:1]), cursor)
        code.split(value, lambda option: flatten(code, option, cursor))
    else:
        items, item = code.view(value), item_of(kind)
        flatten(code, Value(INT, items.words[1:]), cursor)
        if is_flat(item):
            code.copy(address := code.get(cursor), items, item)
            code.put(cursor, code.offset(address, items.words[1], item.width))
        else:
            with code.repeat(items.words[1]) as index:
                flatten(code, code.item(items, index), cursor)


def unflatten(code: Values, kind: Kind, cursor: str) -> Value:
    """The reverse of `flatten`. Flat items stay where they are."""
    address = code.get(cursor)
    if is_flat(kind):
        code.put(cursor, code.offset(address, kind.width))
        return Value(kind, code.read(address, kind.width))
    if isinstance(kind, Record):
        return record(kind.cls, [unflatten(code, each, cursor) for each in kind.fields])
    first = unflatten(code, INT, cursor).word
    if isinstance(kind, Either):
        tags = Value(kind, (first, *[0] * (kind.width - 1)))
        return code.split(tags, lambda option: code.convert(unflatten(code, option.kind, cursor), kind))
    if is_flat(item := item_of(kind)):
        code.put(cursor, code.offset(address := code.get(cursor), first, item.width))
        return Value(kind, (address, first))
    items = code.allocate(code.compute("mul", first, item.width))
    with code.repeat(first) as index:
        code.store(code.offset(items, index, item.width), unflatten(code, item, cursor).words)
    return Value(kind, (items, first))
