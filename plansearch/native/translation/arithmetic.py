"""Operators on numbers, as Python and NumPy define them. What is not written here, Python is asked."""

import operator
import warnings
from functools import cache
from typing import Any

import numpy as np

from plansearch.native.data import INT64, bits_of, is_number_class
from plansearch.native.faults import Fault
from plansearch.native.kinds import FLOAT, INT, Number
from plansearch.native.translation.code import Code, Word
from plansearch.native.translation.flow import Value, boolean
from plansearch.native.translation.values import Values

EXACT = 2**53  # up to here a double holds every int
LEAST = -(2**63)
RELATIONS = {"eq": "oeq", "ne": "une", "lt": "olt", "le": "ole", "gt": "ogt", "ge": "oge"}
CHECKED = {"add": "sadd", "sub": "ssub", "mul": "smul"}
BITWISE = {"and_": "and", "or_": "or", "xor": "xor"}
OF_FLOATS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}


@cache
def result_of(name: str, *kinds: Any) -> Number | None:
    """The kind that an operator gives, as Python and NumPy themselves say; None if it is none of ours."""
    with warnings.catch_warnings(action="ignore"):
        try:
            cls = type(getattr(operator, name)(*(kind.cls(1) for kind in kinds)))
        except TypeError:
            return None
    return Number(cls) if is_number_class(cls) else None


def is_float(value: Value) -> bool:
    return isinstance(value.kind, Number) and value.kind.is_float


def binary(code: Values, name: str, left: Value, right: Value) -> Value | None:
    kind = result_of(name, left.kind, right.kind)
    if kind is None or (kind.cls is np.bool_ and name not in BITWISE):
        return None
    if kind.is_float:
        return _of_floats(code, name, left, right, kind)
    for operand in (left, right):
        if operand.kind == INT:
            _require_range(code, operand.word, kind)
    return Value(kind, (_require_range(code, _of_ints(code, name, left.word, right.word), kind),))


def unary(code: Code, name: str, operand: Value) -> Value | None:
    kind, word = result_of(name, operand.kind), operand.word
    if kind is None or kind.cls is np.bool_:
        return None
    if name == "pos":
        return Value(kind, (word,))
    if kind.is_float:
        return Value(kind, (code.compute("xor", word, LEAST) if name == "neg" else code.compute("and", word, ~LEAST),))
    if name == "invert":
        result = code.compute("xor", word, -1)
    else:
        code.fail_if(code.compare("eq", word, LEAST), Fault.OVERFLOW)
        negated = code.compute("sub", 0, word)
        result = code.select(code.compare("slt", word, 0), negated, word) if name == "abs" else negated
    return Value(kind, (_require_range(code, result, kind),))


def compare(code: Code, name: str, left: Value, right: Value) -> Value:
    truth, common = result_of(name, left.kind, right.kind), result_of("add", left.kind, right.kind)
    assert truth is not None
    assert common is not None
    if not common.is_float:
        return Value(truth, (code.compare(name if name in ("eq", "ne") else "s" + name, left.word, right.word),))
    first, second = (code.bits(_rounded(code, to_double(code, each), common)) for each in (left, right))
    for each in (left, right):
        if not is_float(each):  # rounding it can only make a tie of what is none
            code.fail_if(code.compute("and", _is_inexact(code, each.word), compare_floats(code, "oeq", first, second)))
    code.fail_if(compare_floats(code, "uno", first, second))  # a NaN upsets sorting, and within a tuple equals itself
    return Value(truth, (compare_floats(code, RELATIONS[name], first, second),))


def compare_floats(code: Code, relation: str, left: Word, right: Word) -> Word:
    return code.word_of(code.emit(f"fcmp {relation} double {code.double(left)}, {code.double(right)}"))


def to_double(code: Code, number: Value) -> str:
    return code.double(number.word) if is_float(number) else code.emit(f"sitofp i64 {number.word} to double")


def to_int(code: Code, number: Value, rounding: str) -> Value:
    """`rounding` names one of LLVM's functions."""
    if not is_float(number):
        return Value(INT, number.words)
    whole = code.emit(f"call double @llvm.{rounding}.f64(double {code.double(number.word)})")
    code.fail_if(code.compare("eq", _is_finite(code, number.word), 0))
    code.fail_if(
        compare_floats(code, "oge", code.compute("and", number.word, ~LEAST), bits_of(2.0**63)), Fault.OVERFLOW
    )
    return Value(INT, (code.emit(f"fptosi double {whole} to i64"),))


def is_whole(code: Code, number: Value) -> Word:
    """Whether a float equals an int of 64 bits."""
    whole = code.bits(code.emit(f"call double @llvm.trunc.f64(double {code.double(number.word)})"))
    is_small = compare_floats(code, "olt", code.compute("and", number.word, ~LEAST), bits_of(2.0**63))
    return code.compute("and", is_small, compare_floats(code, "oeq", whole, number.word))


def truth(code: Code, number: Value) -> Value:
    if number.kind.cls in (bool, np.bool_):
        return boolean(number.word)
    return boolean(
        compare_floats(code, "une", number.word, 0) if is_float(number) else code.compare("ne", number.word, 0)
    )


def _of_ints(code: Code, name: str, left: Word, right: Word) -> Word:
    if name in BITWISE:
        return code.compute(BITWISE[name], left, right)
    if name in CHECKED and isinstance(left, int) and isinstance(right, int):
        code.fail_if(int(getattr(operator, name)(left, right) not in INT64), Fault.OVERFLOW)
        return code.compute(name, left, right)
    if name in CHECKED:
        pair = code.emit(f"call {{i64, i1}} @llvm.{CHECKED[name]}.with.overflow.i64(i64 {left}, i64 {right})")
        code.fail_if(code.word_of(code.emit(f"extractvalue {{i64, i1}} {pair}, 1")), Fault.OVERFLOW)
        return code.emit(f"extractvalue {{i64, i1}} {pair}, 0")
    if name in ("floordiv", "mod"):
        return _divided(code, name, left, right)
    code.fail_if(code.compare("slt", right, 0))
    if name == "pow":
        return _power(code, left, right)
    is_short = code.compare("slt", right, 64)
    shift = code.select(is_short, right, 63)
    if name == "rshift":
        return code.compute("ashr", left, shift)
    result = code.select(is_short, code.compute("shl", left, shift), 0)
    code.fail_if(code.compare("ne", code.compute("ashr", result, shift), left), Fault.OVERFLOW)
    return result


def _divided(code: Code, name: str, left: Word, right: Word) -> Word:
    code.fail_if(code.compare("eq", right, 0))
    is_extreme = code.compute("and", code.compare("eq", left, LEAST), code.compare("eq", right, -1))
    code.fail_if(is_extreme, Fault.OVERFLOW if name == "floordiv" else Fault.UNUSUAL)  # the machine's division traps
    rest = code.compute("srem", left, right)
    is_off = code.compute("and", code.compare("ne", rest, 0), code.compare("slt", code.compute("xor", rest, right), 0))
    if name == "mod":
        return code.compute("add", rest, code.select(is_off, right, 0))
    return code.compute("sub", code.compute("sdiv", left, right), is_off)


def _power(code: Code, base: Word, exponent: Word) -> Word:
    # Past 64 turns only 0, 1 and -1 do not overflow, and to those only the parity matters.
    turns = code.select(
        code.compare("slt", exponent, 64), exponent, code.compute("add", code.compute("and", exponent, 1), 64)
    )
    result = code.variable(1)
    with code.repeat(turns):
        code.put(result, _of_ints(code, "mul", code.get(result), base))
    return code.get(result)


def _of_floats(code: Values, name: str, left: Value, right: Value, kind: Number) -> Value | None:
    if kind.cls is np.float32 and name not in OF_FLOATS:
        return None
    if kind == FLOAT and not (is_float(left) or is_float(right)):  # Python divides ints without rounding them first
        code.fail_if(code.compute("or", _is_inexact(code, left.word), _is_inexact(code, right.word)))
    first, second = (_rounded(code, to_double(code, each), kind) for each in (left, right))
    if name in ("floordiv", "mod"):
        return Value(kind, (code.call_on_doubles(getattr(operator, name), [first, second]),))
    if name == "truediv":
        code.fail_if(compare_floats(code, "oeq", code.bits(second), 0))
    if name == "pow":
        result = code.emit(f"call double @pow(double {first}, double {second})")
        code.fail_if(code.compare("eq", _is_finite(code, code.bits(result)), 0))
    else:
        result = _rounded(code, code.emit(f"{OF_FLOATS[name]} double {first}, {second}"), kind)
    return Value(kind, (code.bits(result),))


def _rounded(code: Code, double: str, kind: Number) -> str:
    if kind.cls is not np.float32:
        return double
    return code.emit(f"fpext float {code.emit(f'fptrunc double {double} to float')} to double")


def _is_finite(code: Code, bits: Word) -> Word:
    return compare_floats(code, "olt", code.compute("and", bits, ~LEAST), bits_of(float("inf")))


def _is_inexact(code: Code, word: Word) -> Word:
    return code.compare("ult", 2 * EXACT, code.compute("add", word, EXACT))


def _require_range(code: Code, word: Word, kind: Number) -> Word:
    if kind.cls not in (int, np.int64):
        least, most = (0, 1) if kind.cls in (bool, np.bool_) else (np.iinfo(kind.cls).min, np.iinfo(kind.cls).max)
        code.fail_if(code.compare("ult", most - least, code.compute("sub", word, least)), Fault.WRAPPED)
    return word
