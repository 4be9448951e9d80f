"""What the engine calls. Each takes the user's function and a state, and returns a float."""

from typing import TYPE_CHECKING, Any

from plansearch.native import header
from plansearch.native.faults import Fault
from plansearch.native.kinds import ANY, FLOAT, Unsupported, is_flat, join, parts_of
from plansearch.native.library.primitives import digest
from plansearch.native.library.registry import primitive
from plansearch.native.states import stored
from plansearch.native.translation.flow import UNKNOWN, Obstacle, Value, boolean, integer
from plansearch.native.translation.rows import flat_size, flatten, unflatten

if TYPE_CHECKING:
    from plansearch.native.translation.operators import Operators


def successors(function: Any, state: Any, *extras: Any) -> float:
    for edge in function(state, *extras):
        assert isinstance(edge, (tuple, list))
        _, child, cost = edge
        write_row(counted(number(cost)), child)
    return 0.0


predecessors = successors


def is_goal(function: Any, state: Any) -> float:
    return 1.0 if function(state) else 0.0


def heuristic(function: Any, state: Any, *extras: Any) -> float:
    return number(function(state, *extras))


def dominance(function: Any, state: Any) -> float:
    key, amounts = function(state)
    write_row(0, key)
    for amount in amounts:
        assert amount == amount if isinstance(amount, float) else -(2**53) < amount < 2**53
        counted(number(amount))
    return 0.0


def digest_of(state: Any) -> float:
    """This and `equals_other` are compiled like heuristics."""
    assert is_equal(state, state)
    set_count(digest(state) & (2**63 - 1))
    return 0.0


def equals_other(state: Any) -> float:
    return float(is_equal(state, other_state()))


def number(value: Any) -> float:
    assert not isinstance(value, (str, bytes))
    return float(value)


@primitive(kept=2)
def is_equal(code: "Operators", left: Value, right: Value) -> Value:
    return boolean(code.equal(left, right))


@primitive()
def other_state(code: "Operators") -> Value:
    return unflatten(code, code.state_kind, code.variable(code.header(header.ROWS)))


@primitive()
def set_count(code: "Operators", count: Value) -> None:
    code.put(code.count, count.word)


@primitive()
def counted(code: "Operators", cost: Value) -> Value:
    """Hand over a cost, and give its position. What does not fit is only counted, and the call is repeated."""
    count = code.get(code.count)
    with code.only_if(code.compare("slt", count, code.header(header.ROOM))):
        code.store(code.offset(code.header(header.COSTS), count), code.convert(cost, FLOAT).words)
    code.put(code.count, code.compute("add", count, 1))
    return integer(count)


@primitive(kept=1)
def write_row(code: "Operators", position: Value, value: Value) -> None:
    if UNKNOWN.kind in parts_of(value.kind):
        raise Obstacle
    code.makes_unknown |= ANY in parts_of(value.kind)
    try:
        code.learned.made = stored(join(code.learned.made, value.kind))
    except Unsupported as error:
        cause, _, advice = str(error).partition("; ")
        raise Obstacle(f"a state or a key that {cause}", advice) from None
    value = code.convert(value, code.learned.made)
    size, length, index = flat_size(code, value), code.header(header.LENGTH), code.index(position)
    with code.only_if(code.compare("sgt", size, length), is_rare=True):
        code.store("%block", [size], header.COUNT)
        code.fail(Fault.LENGTH)
    with code.only_if(code.compare("slt", index, code.header(header.ROOM))):
        row = code.offset(code.header(header.ROWS), code.compute("mul", index, length))
        flatten(code, value, cursor := code.variable(row))
        with code.repeat(0 if is_flat(value.kind) and size else code.compute("sub", length, size)) as spare:
            code.store(code.offset(code.get(cursor), spare), [0])
