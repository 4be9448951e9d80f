"""Looking a state up in a table of costs. indexing.py says how its index is laid out."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import models, register_model

from plansearch.native.indexing import BOX, CODES, COSTS, LENGTH, MULTIPLIER, ROWS, SHIFT, SLOTS
from plansearch.native.operations.base import (
    DOUBLE,
    TYPING,
    WORD,
    Code,
    Definition,
    Type,
    Value,
    in_words,
    is_int,
    is_number,
    operation,
    refuse,
)
from plansearch.native.operations.views import View, item_of, length_of

BYTE, SLOT = ir.IntType(8), ir.IntType(32)


class Table(types.Type):
    """The address of an `Index`. `cost` is the type of the values."""

    words = "a table"

    def __init__(self, cost: Type) -> None:
        super().__init__(f"table of {cost}")
        self.cost = cost


@register_model(Table)
class TableModel(models.PrimitiveModel):
    def __init__(self, manager: Any, table: Table) -> None:
        super().__init__(manager, table, WORD.as_pointer())


class Lookup:
    """Writes the search for one key. Its cost is NaN if the table lacks it."""

    def __init__(self, code: Code, table: Value, kind: Type, key: Value) -> None:
        self._code, self._build, self._table = code, code.builder, table
        self._kind, self._key = kind, key
        build = code.builder
        self._length = WORD(1) if is_int(kind) else length_of(code, key) if isinstance(kind, View) else WORD(len(kind))
        self._found = cgutils.alloca_once_value(build, WORD(0))
        with (
            cgutils.if_likely(build, code.compare(self._word(LENGTH), "==", -1 if is_int(kind) else self._length)),
            build.if_else(code.compare(self._word(SHIFT), "==", 0)) as (in_box, hashed),
        ):
            with in_box:
                self._find_in_box()
            with hashed:
                self._find_by_hash()
        self.cost = self._item(COSTS, DOUBLE, build.load(self._found))

    def _find_in_box(self) -> None:
        build = self._build
        place, is_inside = (cgutils.alloca_once_value(build, start) for start in (WORD(0), cgutils.true_bit))
        for position, field in self._fields():
            least, most = (self._word(BOX + side, build.mul(position, WORD(2))) for side in (0, 1))
            offset, extent = build.sub(field, least), build.sub(most, least)
            build.store(build.and_(build.load(is_inside), build.icmp_unsigned("<=", offset, extent)), is_inside)
            build.store(build.add(build.mul(build.load(place), build.add(extent, WORD(1))), offset), place)
        with cgutils.if_likely(build, build.load(is_inside)):
            build.store(self._number(CODES, build.load(place)), self._found)

    def _find_by_hash(self) -> None:
        build, code = self._build, self._code
        mixed = cgutils.alloca_once_value(build, WORD(0))
        for _, field in self._fields():
            folded = build.xor(build.load(mixed), build.lshr(build.load(mixed), WORD(32)))
            build.store(build.mul(build.xor(folded, field), WORD(MULTIPLIER)), mixed)
        first, mask = (build.lshr(bits, self._word(SHIFT)) for bits in (build.load(mixed), WORD(-1)))
        with cgutils.for_range(build, mask) as probes:
            row = build.zext(self._item(SLOTS, SLOT, build.and_(build.add(first, probes.index), mask)), WORD)
            with build.if_then(code.compare(row, "==", 0)):
                probes.do_break()
            row, is_same = build.sub(row, WORD(1)), cgutils.alloca_once_value(build, cgutils.true_bit)
            for position, field in self._fields():
                stored = self._number(ROWS, build.add(build.mul(row, self._length), position))
                build.store(build.and_(build.load(is_same), code.compare(stored, "==", field)), is_same)
            with build.if_then(build.load(is_same)):
                build.store(self._number(CODES, row), self._found)
                probes.do_break()

    def _fields(self) -> Any:
        """Each position and int of the key. For a view, the caller writes the body of a loop."""
        code, kind = self._code, self._kind
        if isinstance(kind, View):
            with cgutils.for_range(self._build, self._length) as loop:
                yield loop.index, code.word(item_of(code, kind, self._key, loop.index), kind.item)
        elif is_int(kind):
            yield WORD(0), code.word(self._key, kind)
        else:
            for position, item in enumerate(kind):
                yield WORD(position), code.word(self._build.extract_value(self._key, position), item)

    def _word(self, index: int, offset: Value = None) -> Value:
        place = WORD(index) if offset is None else self._build.add(WORD(index), offset)
        return self._code.constant(self._build.gep(self._table, [place]))

    def _item(self, array: int, kind: Any, index: Value) -> Value:
        return self._build.load(self._build.gep(self._build.inttoptr(self._word(array), kind.as_pointer()), [index]))

    def _number(self, array: int, index: Value) -> Value:
        """An item of an array of bytes or of words: the word after the array's says which."""
        build, number = self._build, cgutils.alloca_once(self._build, WORD)
        with build.if_else(self._code.compare(self._word(array + 1), "==", 1), likely=True) as (narrow, wide):
            with narrow:
                build.store(build.zext(self._item(array, BYTE, index), WORD), number)
            with wide:
                build.store(self._item(array, WORD, index), number)
        return build.load(number)

    def is_absent(self) -> Value:
        return self._code.compare(self._build.load(self._found), "==", 0)


def require_key(kind: Type) -> None:
    is_view = isinstance(kind, View) and kind.kind is tuple and is_int(kind.item)
    if not (is_int(kind) or is_view or (isinstance(kind, types.BaseTuple) and all(map(is_int, kind)))):
        refuse(f"the key of a table is an int or a tuple of ints, not {in_words(kind)}")


@infer_global(operator.getitem)
class Indexing(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        table, key = arguments
        if not isinstance(table, Table):
            return None
        require_key(key)
        return signature(table.cost, table, types.unliteral(key))


@lower_builtin(operator.getitem, Table, types.Any)
def _cost(context: Any, builder: Any, call: Any, values: Any) -> Value:
    code = Code(context, builder)
    lookup = Lookup(code, values[0], call.args[1], values[1])
    code.fail_if(lookup.is_absent())
    return code.cast(lookup.cost, types.float64, call.return_type)


@operation
def get(table: Type, key: Type, default: Type) -> Definition:
    if not (isinstance(table, Table) and (is_number(default) or default == types.none)):
        refuse(".get takes a table, a key and a number")
    require_key(key)
    result = TYPING.unify_types(table.cost, default)

    def write(code: Code, index: Value, wanted: Value, otherwise: Value) -> Value:
        lookup = Lookup(code, index, key, wanted)
        cost = code.cast(code.cast(lookup.cost, types.float64, table.cost), table.cost, result)
        return code.builder.select(lookup.is_absent(), code.cast(otherwise, default, result), cost)

    return result, write
