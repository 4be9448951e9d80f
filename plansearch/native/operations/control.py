"""Entering and leaving compiled code, handing over successors, and keeping loops within the limits."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model

from plansearch.native import header
from plansearch.native.faults import Fault
from plansearch.native.operations.base import (
    DOUBLE,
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
from plansearch.native.operations.views import View, length_of

STEPS_PER_FUEL = 64  # these are counted in a register, so a short loop pays next to nothing
FUEL_PER_CHECK = 64
STACK_BYTES = 1 << 18


def _stack_address(code: Code) -> Value:
    return code.builder.ptrtoint(cgutils.alloca_once(code.builder, WORD), WORD)


def _burn_fuel(code: Code) -> None:
    """Now and then, call the Python function that enforces the limits. It raises through us."""
    build = code.builder
    fuel = build.sub(build.load(code.slot(header.FUEL)), WORD(1))
    build.store(fuel, code.slot(header.FUEL))
    with cgutils.if_unlikely(build, code.compare(fuel, "<", 0)):
        build.store(WORD(FUEL_PER_CHECK), code.slot(header.FUEL))
        python = code.context.get_python_api(build)
        call = cgutils.get_or_insert_function(
            build.module, ir.FunctionType(python.pyobj, [python.pyobj]), "PyObject_CallNoArgs"
        )
        answer = build.call(call, [build.inttoptr(build.load(code.slot(header.CHECK)), python.pyobj)])
        code.fail_if(cgutils.is_null(build, answer))
        python.decref(answer)


@operation
def step(steps: Type) -> Definition:
    """Count one turn of a loop."""

    def write(code: Code, count: Value) -> Value:
        count = code.builder.add(count, WORD(1))
        with cgutils.if_unlikely(code.builder, code.compare(code.builder.urem(count, WORD(STEPS_PER_FUEL)), "==", 0)):
            _burn_fuel(code)
        return count

    return types.int64, write


@operation
def enter() -> Definition:
    def write(code: Code) -> None:
        code.builder.store(_stack_address(code), code.slot(header.STACK))

    return types.none, write


@operation
def descend() -> Definition:
    """Begin a recursive function."""

    def write(code: Code) -> None:
        used = code.builder.sub(code.builder.load(code.slot(header.STACK)), _stack_address(code))
        code.fail_if(code.compare(used, ">", STACK_BYTES), Fault.DEPTH)
        _burn_fuel(code)

    return types.none, write


class Unassigned(types.Opaque):
    """The type of a variable before its first value, which decides."""

    def unify(self, context: Any, other: Type) -> Type:
        return other

    def can_convert_to(self, context: Any, other: Type) -> Any:
        return Conversion.safe


register_model(Unassigned)(models.OpaqueModel)
lower_cast(Unassigned, types.Any)(lambda context, builder, source, target, value: context.get_constant_null(target))


@operation
def unassigned() -> Definition:
    return Unassigned("no value"), lambda code: None


@operation
def assigned(flag: Type, kind: Type) -> Definition:
    """A variable that may have no value yet, where Numba would read 0."""

    def write(code: Code, is_assigned: Value, value: Value) -> Value:
        code.fail_if(code.builder.not_(is_assigned))
        return code.borrowed(value, kind)

    return kind, write


@operation
def emit(form: Type, action: Type, state: Type, cost: Type) -> Definition:
    """A `yield` of `successors`. Those that do not fit are only counted: the engine makes room, and asks again."""
    wanted = form.instance_type
    is_view = isinstance(state, View) and state.kind is tuple and state.item == types.int64
    if isinstance(wanted, types.UniTuple):
        fits = is_view or (isinstance(state, types.BaseTuple) and len(state) == len(wanted) and all(map(is_int, state)))
    else:
        fits = is_int(state)
    if not fits:
        like = "an int" if is_int(wanted) else f"a tuple of {len(wanted)} ints"
        refuse(f"a next state must be {like}, as the initial state is, but this is {in_words(state)}")
    if not is_number(cost):
        refuse(f"a cost is a number, but this is {in_words(cost)}")

    def write(code: Code, _: Value, name: Value, child: Value, price: Value) -> None:
        build = code.builder
        if is_view:
            code.fail_if(code.compare(length_of(code, child), "!=", len(wanted)), Fault.LENGTH)
        child, count = code.cast(child, state, wanted), build.load(code.slot(header.COUNT))
        with cgutils.if_likely(build, code.compare(count, "<", code.constant(code.slot(header.ROOM)))):
            for slot, value in [(header.ROWS, child), (header.COSTS, code.cast(price, cost, types.float64))]:
                first = build.inttoptr(code.constant(code.slot(slot)), value.type.as_pointer())
                build.store(value, build.gep(first, [count]))
        build.store(build.add(count, WORD(1)), code.slot(header.COUNT))

    return types.none, write


@operation
def estimate(kind: Type) -> Definition:
    """What a heuristic returns. Python has the words for what is no number."""
    if not is_number(kind):
        return types.float64, lambda code, value: DOUBLE(float("nan"))
    return types.float64, lambda code, value: code.cast(value, kind, types.float64)
