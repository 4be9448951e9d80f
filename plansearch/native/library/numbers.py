"""Functions of numbers."""

import math
import operator
from typing import TYPE_CHECKING, Any

from plansearch.native import objects
from plansearch.native.data import fixed_code
from plansearch.native.kinds import FLOAT, INT, SYMBOL, TEXT, Fixed, Number, plain
from plansearch.native.library.primitives import is_record
from plansearch.native.library.registry import FUNCTIONS, primitive, stands_for
from plansearch.native.library.strings import digits_of, number_in
from plansearch.native.translation import arithmetic
from plansearch.native.translation.flow import Value, boolean, integer
from plansearch.native.translation.values import MAX_FLOATS

if TYPE_CHECKING:
    from plansearch.native.translation.operators import Operators

ROUNDINGS = {int: "trunc", math.trunc: "trunc", math.floor: "floor", math.ceil: "ceil", round: "rint"}
# Python's own code computes these, at each call: their arguments seldom come twice.
OF_FLOATS = "hypot exp log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh pow fmod fabs copysign"


def _is_number(value: Value) -> bool:
    return isinstance(plain(value.kind), Number)


def _rounding(function: Any, name: str) -> Any:
    def rounded(code: "Operators", number: Value | None = None, *rest: Value) -> Value:
        if number is None:
            return code.literal(0) if function is int else code.fail()
        kind = plain(number.kind)
        if function is int and kind == TEXT and not rest:
            return code.call_function(number_in, number, Value(fixed_code(slow_int)))
        if rest or not (kind in (INT, FLOAT) or (isinstance(kind, Number) and (kind.is_float or function is int))):
            return code.ask(function, [number, *rest], None if rest or function is round else INT)
        code.fail_if(int(function is math.trunc and kind.cls.__name__ == "float32"))
        return arithmetic.to_int(code, code.loaded(number), name)

    return primitive()(rounded)


@primitive()
def slow_int(code: "Operators", text: Value) -> Value:
    return code.ask(int, [text], INT)


def _of_floats(function: Any) -> Any:
    def computed(code: "Operators", *numbers: Value) -> Value:
        if not (all(map(_is_number, numbers)) and 0 < len(numbers) <= MAX_FLOATS):
            return code.ask(function, numbers, FLOAT)
        doubles = [arithmetic.to_double(code, code.loaded(each)) for each in numbers]
        return Value(FLOAT, (code.call_on_doubles(function, doubles),))

    return primitive()(computed)


def _operator(method: str, name: str) -> Any:
    def operate(code: "Operators", *operands: Value) -> Value:
        result: Value = getattr(code, method)(name, *operands)
        return result

    return primitive()(operate)


FUNCTIONS |= {function: _rounding(function, name) for function, name in ROUNDINGS.items()}
FUNCTIONS |= {getattr(math, name): _of_floats(getattr(math, name)) for name in OF_FLOATS.split()}
for method, names in {
    "binary": "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor",
    "unary": "neg pos invert abs",
    "relation": "eq ne lt le gt ge",
}.items():
    FUNCTIONS |= {getattr(operator, name): _operator(method, name) for name in names.split()}
FUNCTIONS[abs] = FUNCTIONS[operator.abs]


@stands_for(float)
@primitive()
def float_(code: "Operators", number: Value) -> Value:
    kind = number.kind
    if isinstance(kind, Fixed) and kind.is_literal and str(kind.value).lstrip("+-").lower() in ("inf", "infinity"):
        return code.literal(float(kind.value))
    if not _is_number(number):
        return code.ask(float, [number], FLOAT)
    return Value(FLOAT, (code.bits(arithmetic.to_double(code, code.loaded(number))),))


@stands_for(bool, operator.truth)
@primitive()
def bool_(code: "Operators", value: Value) -> Value:
    return boolean(code.truth(value))


@stands_for(operator.index)
@primitive()
def index(code: "Operators", value: Value) -> Value:
    return integer(code.index(value))


@stands_for(ord)
@primitive()
def ord_(code: "Operators", letter: Value) -> Value:
    symbol = code.loaded(letter) if plain(letter.kind) == SYMBOL else code.unpack(letter, 1)[0]
    code.fail_if(int(plain(letter.kind).cls is not str))
    code.fail_if(code.compare("slt", code_point := code.of_object(symbol.word, objects.CODE_POINT), 0))
    return integer(code_point)


@stands_for(chr)
@primitive()
def chr_(code: "Operators", number: Value) -> Value:
    is_latin = code.compare("ult", word := code.index(number), objects.LATIN)
    return code.branch(is_latin, lambda: Value(SYMBOL, (word,)), lambda: code.ask(chr, [integer(word)], SYMBOL))


@stands_for(str)
@primitive()
def str_(code: "Operators", value: Value) -> Value:
    if plain(value.kind) == INT:
        return code.call_function(digits_of, value)
    return value if plain(value.kind).cls is str else code.deferred(str, [value])


@primitive()
def square_root(code: "Operators", number: Value) -> Value:
    return Value(
        FLOAT, (code.bits(code.emit(f"call double @llvm.sqrt.f64(double {code.double(code.loaded(number).word)})")),)
    )


@primitive()
def bits_in(code: "Operators", number: Value) -> Value:
    return integer(code.emit(f"call i64 @llvm.ctpop.i64(i64 {code.index(number)})"))


@primitive()
def leading_zeros(code: "Operators", number: Value) -> Value:
    return integer(code.emit(f"call i64 @llvm.ctlz.i64(i64 {code.index(number)}, i1 false)"))


@stands_for(int, bool)
class Ints:
    def bit_count(self: Any) -> Any:
        return bits_in(abs(self))

    def bit_length(self: Any) -> Any:
        return 64 - leading_zeros(abs(self))


def real(number: Any) -> float:
    assert not isinstance(number, (str, bytes))
    return float(number)


@stands_for(math.sqrt)
def sqrt(number: Any, /) -> Any:
    assert real(number) >= 0
    return square_root(real(number))


@stands_for(math.isinf)
def isinf(number: Any, /) -> bool:
    return abs(real(number)) == math.inf


@stands_for(math.isfinite)
def isfinite(number: Any, /) -> bool:
    return abs(real(number)) < math.inf


@stands_for(math.isnan)
def isnan(number: Any, /) -> bool:
    return real(number) != real(number)


@stands_for(math.dist)
def dist(first: Any, second: Any, /) -> Any:
    if not (is_record(first) and is_record(second)):
        return slow_dist(first, second)
    assert len(first) == len(second)
    return math.hypot(*_differences(first, second))


@primitive()
def slow_dist(code: "Operators", first: Value, second: Value) -> Value:
    return code.ask(math.dist, [first, second], FLOAT)


def _differences(first: Any, second: Any) -> Any:
    return (real(first[0]) - real(second[0]), *_differences(first[1:], second[1:])) if first else ()


@stands_for(math.gcd)
def gcd(*numbers: Any) -> int:
    result = 0
    for number in numbers:
        other = abs(index(number))
        while other:
            result, other = other, result % other
    return result


@stands_for(divmod)
def divmod_(left: Any, right: Any, /) -> Any:
    return left // right, left % right
