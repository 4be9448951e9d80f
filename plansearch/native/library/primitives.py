"""The primitives that look at kinds and make records. The rest of the library is made of these and memory.py's."""

import copy
import dataclasses
import itertools
from typing import TYPE_CHECKING, Any

import attrs

from plansearch.native import data
from plansearch.native.kinds import (
    ANY,
    BOOL,
    INT,
    NEVER,
    SETS,
    SYMBOL,
    Box,
    Fixed,
    Record,
    Seq,
    field_names,
    is_tuple,
    parts_of,
    plain,
)
from plansearch.native.library.registry import FUNCTIONS, primitive, stands_for
from plansearch.native.translation.flow import BEING_MADE, Obstacle, Value, boolean, fields_of, integer, record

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
    is_known = isinstance(kind.cls, type) and kind.cls not in (object, dict, data.Growing)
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


@stands_for(object.__setattr__)
@primitive(kept=1)
def set_field(code: "Operators", target: Value, name: Value, value: Value) -> None:
    """A record is a value, so this can only be done in `__post_init__`, while nothing else holds it."""
    frame, field = code.place.frame, getattr(name.kind, "value", None)
    own = frame.scope.path, next(iter(frame.definition.signature.parameters), "")
    made = frame.caller.scope.path if frame.caller else 0, BEING_MADE
    if made not in code.variables or code.variables.get(own) != target:
        raise Obstacle("a change to an attribute", "keep what changes in the state", is_pure=False)
    fields = dict(zip(field_names(target.kind.cls) or (), fields_of(target), strict=True))
    if field not in fields or not getattr(name.kind, "is_literal", False):
        raise Obstacle("an attribute that is no field", "make it a field or a property", is_pure=False)
    code.variables[own] = code.variables[made] = record(target.kind.cls, (fields | {field: value}).values())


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
