"""The general way out: any pure operation that is not compiled is done by Python, once, and remembered."""

import warnings
from collections.abc import Sequence
from enum import Enum
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from plansearch.native.answers import Question
from plansearch.native.data import Growing, kind_of
from plansearch.native.kinds import (
    ANY,
    INT,
    NEVER,
    SYMBOL,
    TEXT,
    Box,
    Deferred,
    Fixed,
    Kind,
    Number,
    Object,
    Record,
    Seq,
    Unsupported,
    field_names,
    is_tuple,
    join_all,
    options_of,
    parts_of,
)
from plansearch.native.layout import built
from plansearch.native.library import tables
from plansearch.native.objects import Objects, is_by_value
from plansearch.native.translation.flow import UNKNOWN, Obstacle, Value, record
from plansearch.native.translation.rows import flat_size, flatten

if TYPE_CHECKING:
    from plansearch.native.translation.calls import Calls

EXAMPLES = 6


def ask(code: "Calls", function: Any, arguments: Sequence[Value], result: Kind | None) -> Value:
    """`function(*arguments)`. If the answer is not of the kind `result`, Python takes over; None is for a guess."""
    given = record(tuple, arguments)
    require_pythons(given.kind)
    result = result or _guess(function, [each.kind for each in arguments], code.constants.objects)
    code.fail_if(int(result == NEVER))
    code.questions.append(Question(function, given.kind, result, code.place.site))
    key = record(tuple, [Value(INT, (len(code.questions) - 1,)), given])
    top, size = code.get(code.top), flat_size(code, key)
    flatten(code, key, code.variable(address := code.allocate(size)))
    answer = code.call_function(tables.recall, Value(Seq(tuple, INT), (address, size)))
    code.put(code.top, top)
    return Value(result, code.read(answer.word, result.width))


def require_pythons(kind: Kind) -> None:
    """Python must be able to read values of this kind."""
    for part in parts_of(kind):
        if part == UNKNOWN.kind:
            raise Obstacle
        if part.cls is np.ndarray and isinstance(part, Record):
            raise Obstacle("this operation on a whole array", "loop over its items, or do it in __init__")
        is_built = (
            is_tuple(part) or part.cls in (dict, Growing, range, slice, complex) or isinstance(part.cls, Deferred)
        )
        if isinstance(part, Record) and not is_built and field_names(part.cls) is None:
            raise Obstacle("this use of a function, an iterator or a table", "call it, or put list(...) around it")


def _guess(function: Any, kinds: list[Kind], objects: Objects) -> Kind:
    """What `function` gives for examples of those kinds. `NEVER` if it does not take such."""
    columns = [_examples(kind, objects) for kind in kinds]
    found, errors = [], set[type]()
    for arguments in islice(zip(*map(cycle, columns), strict=False), max(map(len, columns), default=0)):
        try:
            with warnings.catch_warnings(action="ignore"):
                found.append(kind_of(function(*arguments)))
        except Unsupported:
            pass
        except Exception as error:
            errors.add(type(error))
    if not found:
        return NEVER if errors and errors <= {TypeError, AttributeError} else ANY
    kind = join_all(found)
    return _as_text(kind) if TEXT in kinds else kind


def _as_text(kind: Kind) -> Kind:
    """What is made from a string that was put together is seldom met again, so it gets no index."""
    if isinstance(kind, Record):
        return Record(kind.cls, tuple(map(_as_text, kind.fields)))
    return TEXT if kind == SYMBOL else Seq(list, TEXT) if kind == Seq(list, SYMBOL) else kind


def _examples(kind: Kind, objects: Objects) -> list[Any]:
    if isinstance(kind, Fixed):
        return [kind.value]
    if isinstance(kind, Number):
        return [kind.cls(each) for each in (1, 2.5)]
    if kind in (SYMBOL, TEXT) or isinstance(kind.cls, Deferred):
        return ["a", "1"]
    if isinstance(kind, Object):
        if issubclass(kind.cls, Enum):
            return list(kind.cls)
        known = [each for each in objects.values if type(each) is kind.cls and kind != ANY]
        return known[:EXAMPLES] if is_by_value(kind.cls) else known
    if isinstance(kind, Seq | Box):
        items = _examples(kind.item, objects)
        return [kind.cls(items[:1]), kind.cls(items[:1] + items[-1:])]
    if isinstance(kind, Record):
        columns = [_examples(each, objects) for each in kind.fields]
        ends = (0, -1) if all(columns) and kind.cls not in (dict, Growing) else ()
        return [built(kind.cls, [column[end] for column in columns]) for end in ends]
    return [example for option in options_of(kind) for example in _examples(option, objects)]
