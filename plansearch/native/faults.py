"""What happens when compiled code cannot go on as Python would.

The code only notes where it stopped, and why. The Python method is then called on the same state: if it raises, the
user gets the very exception and traceback of a run without `jit`. If not, the limit is ours, and is named at its line.
"""

import ast
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple, NoReturn

from plansearch.errors import DomainError
from plansearch.user_code.blame import blame_user
from plansearch.wording import brief


class Fault(IntEnum):
    UNKNOWN = 0
    OVERFLOW = 1
    WRAPPED = 2
    UNDEFINED = 3
    POWER = 4
    INEXACT = 5
    LENGTH = 6
    TRUTHS = 7
    DEPTH = 8


CAUSES = {
    Fault.UNKNOWN: "the compiled code failed where Python does not, as it does if an int past 2**53 meets a float",
    Fault.OVERFLOW: "integer overflow: under jit an int has 64 bits, so it must stay within ±2**63",
    Fault.WRAPPED: "integer overflow in the small type of a NumPy array; put int(...) around the array's value",
    Fault.UNDEFINED: "division by zero, or another operation without a finite, real result",
    Fault.POWER: "an int to a negative power is not an int; write the base as a float",
    Fault.INEXACT: "an int past 2**53 cannot be divided exactly; use // or float(...)",
    Fault.LENGTH: "this tuple is not as long as the initial state; under jit one of another length can only be a key",
    Fault.TRUTHS: "NumPy does not count with True and False as Python does; put int(...) around them",
    Fault.DEPTH: "the recursion is too deep; write a loop",
}


class Site(NamedTuple):
    """A line of the user's code."""

    file: str
    line: int
    function: str


def raise_fault(fault: Fault, site: Site, culprit: str, in_python: Callable[[Any], object], state: Any) -> NoReturn:
    if fault in (Fault.OVERFLOW, Fault.WRAPPED):  # Python might go on, with ever larger numbers
        error = OverflowError(f"{site.file}:{site.line}: {CAUSES[fault]}")
        blame_user(error, f"{culprit}, at the state {brief(state)}")
        _raise_at(site, error)
    in_python(state)
    raise DomainError(f"{CAUSES[fault]} (at the state {brief(state)})", site.file, site.line)


def _raise_at(site: Site, error: Exception) -> NoReturn:
    """Raise `error` with a traceback that ends at `site`."""
    statement = ast.increment_lineno(ast.parse("raise error"), site.line - 1)
    for node in ast.walk(statement):
        vars(node).update(col_offset=-1, end_col_offset=-1)  # no carets under the line
    exec(compile(statement, site.file, "exec").replace(co_name=site.function), {"error": error})
    raise error
