"""Arithmetic that gives Python's result or stops.

Numba wraps ints at 64 bits, and widens the values of arrays. Python's ints never wrap, and NumPy computes in an
array's own type, to which Python's numbers adapt (NEP 50). An int64 may be either's, so the translation says where the
operands come from: `add` is Python's, `add_numpy` has a value from an array, and `add_wide` from one of 64 bits.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_cast
from numba.np.numpy_support import as_dtype, from_dtype

from plansearch.native.faults import Fault
from plansearch.native.operations.base import (
    DOUBLE,
    OURS,
    TYPING,
    WORD,
    Code,
    Definition,
    Type,
    Value,
    define,
    in_words,
    is_int,
    is_number,
    numbas,
    operation,
    refuse,
)
from plansearch.native.operations.views import LABEL, TEXT, View

LEAST = -(2**63)
ORIGINS = ("", "_numpy", "_wide")
BITWISE = ("and_", "or_", "xor")
MATH = """acos acosh asin asinh atan atan2 atanh cos cosh degrees erf erfc exp expm1 fabs hypot log log10 log1p log2 pow
radians sin sinh sqrt tan tanh""".split()  # noqa: SIM905


def _checked(instruction: str, code: Code, left: Value, right: Value) -> Value:
    pair = getattr(code.builder, f"{instruction}_with_overflow")(left, right)
    code.fail_if(code.builder.extract_value(pair, 1), Fault.OVERFLOW)
    return code.builder.extract_value(pair, 0)


def _divide(code: Code, left: Value, right: Value) -> tuple[Value, Value]:
    """The quotient and the remainder. The machine rounds toward zero, and Python down."""
    build = code.builder
    code.fail_if(code.compare(right, "==", 0), Fault.UNDEFINED)
    code.fail_if(build.and_(code.compare(left, "==", LEAST), code.compare(right, "==", -1)), Fault.OVERFLOW)
    quotient, remainder = build.sdiv(left, right), build.srem(left, right)
    too_high = build.and_(code.compare(remainder, "!=", 0), code.compare(build.xor(left, right), "<", 0))
    lowered = build.sub(quotient, build.zext(too_high, WORD))
    return lowered, build.select(too_high, build.add(remainder, right), remainder)


def _shift_count(code: Code, count: Value) -> Value:
    code.fail_if(code.compare(count, "<", 0), Fault.UNDEFINED)
    return code.builder.select(code.compare(count, ">", 63), WORD(63), count)


def _shift_left(code: Code, left: Value, right: Value) -> Value:
    build, count = code.builder, _shift_count(code, right)
    result = build.shl(left, count)
    too_far = build.and_(code.compare(right, ">", 63), code.compare(left, "!=", 0))
    code.fail_if(build.or_(too_far, code.compare(build.ashr(result, count), "!=", left)), Fault.OVERFLOW)
    return result


def _power(code: Code, base: Value, exponent: Value) -> Value:
    build = code.builder
    code.fail_if(code.compare(exponent, "<", 0), Fault.POWER)
    # Past 64 factors only 0, 1 and -1 do not overflow, and for those it matters only whether the exponent is odd.
    factors = build.select(
        code.compare(exponent, ">", 64), build.or_(WORD(64), build.and_(exponent, WORD(1))), exponent
    )
    product = cgutils.alloca_once_value(build, WORD(1))
    with cgutils.for_range(build, factors):
        build.store(_checked("smul", code, build.load(product), base), product)
    return build.load(product)


ON_WORDS: dict[str, Callable[[Code, Value, Value], Value]] = {
    "add": partial(_checked, "sadd"),
    "sub": partial(_checked, "ssub"),
    "mul": partial(_checked, "smul"),
    "floordiv": lambda code, left, right: _divide(code, left, right)[0],
    "mod": lambda code, left, right: _divide(code, left, right)[1],
    "pow": _power,
    "lshift": _shift_left,
    "rshift": lambda code, left, right: code.builder.ashr(left, _shift_count(code, right)),
    "and_": lambda code, left, right: code.builder.and_(left, right),
    "or_": lambda code, left, right: code.builder.or_(left, right),
    "xor": lambda code, left, right: code.builder.xor(left, right),
}


def narrowed(code: Code, word: Value, kind: Type) -> Value:
    """`word` as an int of another type, in which it must fit."""
    result = code.cast(word, types.int64, kind)
    if kind.bitwidth < 64:
        code.fail_if(code.compare(code.cast(result, kind, types.int64), "!=", word), Fault.WRAPPED)
    elif not kind.signed:
        code.fail_if(code.compare(word, "<", 0), Fault.WRAPPED)
    return result


def _is_finite(code: Code, number: Value) -> Value:
    return code.builder.fcmp_ordered("==", code.builder.fsub(number, number), number.type(0))


def _require_finite(code: Code, result: Value, *arguments: Value) -> Value:
    """Where C gives NaN, or makes an infinity of finite numbers, Python raises."""
    build = code.builder
    is_new = build.not_(_is_finite(code, result))
    for argument in arguments:
        is_new = build.and_(is_new, _is_finite(code, argument))
    code.fail_if(build.or_(is_new, build.fcmp_unordered("uno", result, result)), Fault.UNDEFINED)
    return result


def _promoted(origin: str, *operands: Type) -> Type:
    pythons = {} if origin == "_wide" else {types.int64: 0, types.float64: 0.0}
    result = from_dtype(np.result_type(*(pythons.get(kind, as_dtype(kind)) for kind in operands)))
    return types.int64 if result == types.boolean else result


def _on_ints(name: str, origin: str, left: Type, right: Type) -> Definition:
    are_truths = left == right == types.boolean
    if are_truths and name in BITWISE:
        return numbas(getattr(operator, name), left, right)
    result = _promoted(origin, left, right)

    def write(code: Code, *values: Value) -> Value:
        if are_truths and origin and name != "mul":  # to NumPy, True + True is True
            code.fail_if(code.builder.and_(*values), Fault.TRUTHS)
        words = list(map(code.word, values, (left, right)))
        for word in words:
            narrowed(code, word, result)
        return narrowed(code, ON_WORDS[name](code, *words), result)

    return result, write


def _on_floats(name: str, origin: str, left: Type, right: Type) -> Definition:
    if name in (*BITWISE, "lshift", "rshift"):
        refuse("this operator takes ints, but is given a float")
    result = _promoted(origin, left, right)
    result = result if isinstance(result, types.Float) else types.float64
    compute = numbas(getattr(operator, name), result, result)[1]

    def write(code: Code, *values: Value) -> Value:
        build = code.builder
        if is_int(left) and is_int(right):
            for word in map(code.word, values, (left, right)):
                code.fail_if(build.icmp_unsigned(">", build.add(word, WORD(2**53)), WORD(2**54)), Fault.INEXACT)
        first, second = map(code.cast, values, (left, right), (result, result))
        if name in ("truediv", "floordiv", "mod"):
            code.fail_if(build.fcmp_ordered("==", second, second.type(0)), Fault.UNDEFINED)
        answer = compute(code, first, second)
        return _require_finite(code, answer, first, second) if name == "pow" else answer

    return result, write


def _binary(name: str, origin: str, in_place: bool, left: Type, right: Type) -> Definition:
    if is_number(left) and is_number(right):
        whole = is_int(left) and is_int(right) and name != "truediv" and is_int(_promoted(origin, left, right))
        return (_on_ints if whole else _on_floats)(name, origin, left, right)
    if {left, right} & {TEXT, LABEL} and name in ("add", "mul", "mod"):
        return LABEL, lambda code, *values: None
    for kind in (left, right):
        if isinstance(kind, types.Array) and kind.dtype not in (types.int64, types.float64):
            refuse(f"arithmetic on a whole array of {kind.dtype} differs from NumPy's; loop over its items")
        if isinstance(kind, View):
            refuse(
                "a tuple that is an attribute can be read, but not joined or repeated; use replaced(state, i, value)"
            )
    if not any(isinstance(kind, types.Array | types.List | types.BaseTuple) for kind in (left, right)):
        refuse(f"this operator does not take {in_words(left)} and {in_words(right)}")
    changes = in_place and isinstance(left, types.Array | types.List)
    return numbas(getattr(operator, f"i{name.rstrip('_')}" if changes else name), left, right)


def _divmod(origin: str, left: Type, right: Type) -> Definition:
    kinds, writers = zip(*(_binary(name, origin, False, left, right) for name in ("floordiv", "mod")), strict=True)
    result = types.Tuple(kinds)
    return result, lambda code, *pair: code.context.make_tuple(code.builder, result, [f(code, *pair) for f in writers])


def _extreme(beats: Any, first: Type, second: Type) -> Definition:
    """`min` or `max` of two."""
    result = TYPING.unify_types(first, second)
    if result is None:
        refuse(f"{in_words(first)} cannot be compared with {in_words(second)}")
    compare = numbas(beats, result, result)[1]

    def write(code: Code, *values: Value) -> Value:
        old, new = map(partial(code.context.cast, code.builder), values, (first, second), (result, result))
        return code.borrowed(code.builder.select(compare(code, new, old), new, old), result)

    return result, write


def _unary(function: Any, kind: Type) -> Definition:
    if not is_int(kind):
        return numbas(function, kind)
    if kind == types.boolean and function is operator.invert:
        refuse("~ on True or False means one thing to Python and another to NumPy; write `not`")
    result = _promoted("", kind)

    def write(code: Code, value: Value) -> Value:
        word = code.word(value, kind)
        if function is operator.invert:
            return code.builder.not_(value)
        if function is not operator.pos:
            negated = _checked("ssub", code, WORD(0), word)
            word = code.builder.select(code.compare(word, "<", 0), negated, word) if function is abs else negated
        return narrowed(code, word, result)

    return result, write


def to_int(rounding: str, kind: Type) -> Definition:
    if not is_number(kind):
        refuse(f"only a number can be made an int, not {in_words(kind)}")

    def write(code: Code, value: Value) -> Value:
        if is_int(kind):
            return code.word(value, kind)
        build = code.builder
        whole = build.call(build.module.declare_intrinsic(rounding, [DOUBLE]), [code.cast(value, kind, types.float64)])
        code.fail_if(build.not_(_is_finite(code, whole)), Fault.UNDEFINED)
        too_low, too_high = (
            build.fcmp_ordered("<", whole, DOUBLE(LEAST)),
            build.fcmp_ordered(">=", whole, DOUBLE(-LEAST)),
        )
        code.fail_if(build.or_(too_low, too_high), Fault.OVERFLOW)
        return build.fptosi(whole, WORD)

    return types.int64, write


def _of_floats(function: Any, *kinds: Type) -> Definition:
    if not all(map(is_number, kinds)):
        refuse(f"{function.__name__} takes numbers")
    compute = numbas(function, *[types.float64] * len(kinds))[1]

    def write(code: Code, *values: Value) -> Value:
        numbers = [code.cast(value, kind, types.float64) for value, kind in zip(values, kinds, strict=True)]
        return _require_finite(code, compute(code, *numbers), *numbers)

    return types.float64, write


@lower_cast(types.int64, types.float64)
def _to_common_type(context: Any, builder: Any, source: Type, target: Type, word: Value) -> Value:
    """Numba makes an int a float where the two meet, in a variable or a comparison. In our code, no bit may be lost."""
    number = builder.sitofp(word, DOUBLE)
    if OURS in builder.function.name:
        # This saturates, so sys.maxsize passes: it stands for infinity.
        kind = ir.FunctionType(WORD, [DOUBLE])
        back = cgutils.get_or_insert_function(builder.module, kind, "llvm.fptosi.sat.i64.f64")
        Code(context, builder).fail_if(builder.icmp_signed("!=", builder.call(back, [number]), word))
    return number


@operation
def to_float(kind: Type) -> Definition:
    if not is_number(kind):
        refuse(f"only a number can be made a float, not {in_words(kind)}")
    return types.float64, lambda code, value: code.cast(value, kind, types.float64)


@operation
def to_single(kind: Type) -> Definition:
    """A Python float as NumPy compares it with a float32."""
    result = types.float32 if kind == types.float64 else kind
    return result, lambda code, value: code.borrowed(code.cast(value, kind, result), result)


@operation
def bit_count(kind: Type) -> Definition:
    magnitude = _unary(abs, types.int64)[1]
    return types.int64, lambda code, value: code.builder.ctpop(magnitude(code, code.word(value, kind)))


@operation
def bit_length(kind: Type) -> Definition:
    magnitude = _unary(abs, types.int64)[1]

    def write(code: Code, value: Value) -> Value:
        return code.builder.sub(WORD(64), code.builder.ctlz(magnitude(code, code.word(value, kind)), cgutils.false_bit))

    return types.int64, write


for _origin in ORIGINS:
    define(f"divmod{_origin}", partial(_divmod, _origin))
    for _name in [*ON_WORDS, "truediv"]:
        define(_name + _origin, partial(_binary, _name, _origin, False))
        define(f"i{_name}{_origin}", partial(_binary, _name, _origin, True))
define("min", partial(_extreme, operator.lt))
define("max", partial(_extreme, operator.gt))
for _function in (operator.neg, operator.pos, operator.invert, abs):
    define(_function.__name__, partial(_unary, _function))
for _name, _rounding in {"trunc": "trunc", "floor": "floor", "ceil": "ceil", "round": "rint"}.items():
    define(_name, partial(to_int, f"llvm.{_rounding}"))
for _name in MATH:
    define(f"math_{_name}", partial(_of_floats, getattr(math, _name)))
